import type { DateOrder, ReadTableOptions } from '../options.ts';
import type { StoredColumn } from '../table.ts';
import { lineError, quote } from '../wording.ts';
import { inferType, type Verdict } from './infer-type.ts';
import type { RawColumn } from './raw-column.ts';
import { toCategories } from './to-categories.ts';
import { toDates } from './to-dates.ts';
import { marksShown, toNumbers } from './to-numbers.ts';

/** What is known of a file once it has been read to its end. */
export interface FileFacts {
  options: ReadTableOptions;
  delimiter: string;
  lines: Uint32Array;
  unnamed: ReadonlySet<RawColumn>;
  withNaLabel: ReadonlySet<RawColumn>;
  dateOrders: ReadonlyMap<RawColumn, DateOrder | undefined>;
  mayHaveFooter: boolean;
  notes: string[];
}

const MIN_SUMMED_ROWS = 5;

function endsInItsSum(values: Float64Array): boolean {
  const last = values.at(-1)!;
  let sum = 0;
  let terms = 0;
  for (const value of values.subarray(0, -1)) {
    if (!value) continue;
    sum += value;
    terms++;
  }
  return terms >= MIN_SUMMED_ROWS && Math.abs(sum - last) < 1e-4 * Math.abs(last);
}

/** Catches a totals row that has no label, or one in words that are not known here. */
function checkLastRow(file: string, columns: readonly StoredColumn[], line: number): void {
  const filled = columns.filter(({ numbers }) => numbers?.at(-1));
  const summed = filled.filter(({ numbers }) => endsInItsSum(numbers!));
  if (summed.length === 0 || summed.length < filled.length / 2) return;
  const { name, numbers } = summed[0]!;
  throw lineError(
    file,
    line,
    `${numbers!.at(-1)} in column ${quote(name)} is the sum of the rows above, so this looks like a totals row. ` +
      'Add the line to the option skipLines, or keep it with the option keepFooter.',
  );
}

/** Gives each column its type, and keeps only the values of that type. */
export function finishColumns(columns: readonly RawColumn[], facts: FileFacts): StoredColumn[] {
  const { options, delimiter, lines, notes } = facts;
  const verdicts = columns.map((column): Verdict => {
    if (column.givenType) return { type: column.givenType, reason: 'as asked' };
    return facts.unnamed.has(column) ? { type: 'ignore', reason: 'it has no name' } : inferType(column);
  });
  const marks = marksShown(columns.filter((_, place) => verdicts[place]!.type === 'number'));
  const shown = marks.length === 1 ? marks[0] : undefined;
  const context = { given: options.decimal, shown, delimiter, firstLine: lines[0]!, notes };

  const stored = columns.map((column, place): StoredColumn => {
    const base = { name: column.name, ...verdicts[place]!, unit: '' };
    if (base.type === 'ignore') return base;
    if (base.type === 'text') return { ...base, texts: column.texts };
    if (base.type === 'date') {
      const dates = toDates(column, lines, options.dateOrder, facts.dateOrders.get(column));
      // A stored encoder may have been fitted on these dates as plain numbers.
      return { ...base, dates, numbers: column.dates ? undefined : column.values.slice(0, column.length) };
    }
    if (base.type === 'number') {
      return { ...base, numbers: toNumbers(column, context), unit: [...column.units.keys()][0] ?? '' };
    }
    return { ...base, categories: toCategories(column, options, facts.withNaLabel.has(column), notes) };
  });
  if (facts.mayHaveFooter) checkLastRow(columns[0]!.file, stored, lines.at(-1)!);
  return stored;
}
