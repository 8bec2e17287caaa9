import type { DateOrder } from '../options.ts';
import type { Dates } from '../table.ts';
import { lineError, quote } from '../wording.ts';
import { isNumber, Kind } from './parse-cell.ts';
import { numberForm } from './parse-date.ts';
import type { Example, RawColumn } from './raw-column.ts';

const OTHER_TYPE = 'give the column the type "ignore" in the option types';

function fromNumbers(column: RawColumn, first: Example): Dates | Error {
  const values = column.values.slice(0, column.length);
  const toTime = numberForm(values);
  if (toTime) return { times: values.map(toTime) };
  const forms = "a spreadsheet's day numbers, yyyymmdd, or Unix seconds or milliseconds";
  return column.error(first, `begins numbers that are not all ${forms}. Give the column the type "number".`);
}

/** `given` is the option `dateOrder`. `expected` is the order in training, which settles what the cells leave open. */
function fromTexts(column: RawColumn, lines: Uint32Array, given?: DateOrder, expected?: DateOrder): Dates | Error {
  const { readings, misfits } = column.dates!;
  const timesOf = (order: DateOrder): Float64Array =>
    readings[order].slice(0, column.length).map((time, row) => (column.kinds[row] === Kind.date ? time : NaN));
  const first = column.examples[Kind.date]!;
  const fitting = (['dmy', 'mdy', 'ymd'] as const).filter((order) => !misfits[order] && order === (given ?? order));
  if (fitting.length === 0) {
    const [early, late] = [misfits.dmy, misfits.mdy].sort((a, b) => a!.line - b!.line);
    const problem = given
      ? `in the order ${given}`
      : early!.line === late!.line
        ? ''
        : `in the order of ${quote(early!.text)}`;
    return column.error(
      given ? misfits[given]! : late!,
      `is no date${problem && ` ${problem}`}. Correct it, or ${OTHER_TYPE}.`,
    );
  }
  if (expected && fitting.includes(expected)) return { times: timesOf(expected), order: expected };
  // A year of two digits comes first only between dashes, or where nothing else fits.
  const [order, ...others] = fitting.filter((one, place) => one !== 'ymd' || place === 0 || first.text.includes('-'));
  const times = timesOf(order!);
  for (const other of others) {
    const row = timesOf(other).findIndex((time, at) => !Object.is(time, times[at]));
    if (row < 0) continue;
    const [one, another] = [times[row]!, readings[other][row]!].map((time) =>
      new Date(time).toISOString().slice(0, 10),
    );
    return lineError(
      column.file,
      lines[row]!,
      `the date in column ${quote(column.name)} may be ${one} or ${another}. Set the option dateOrder to "${order}" or "${other}", or ${OTHER_TYPE}.`,
    );
  }
  return { times, order: others.length === 0 ? order : undefined };
}

/** The column's dates, or why they cannot be read. That matters only to someone who uses them, so it is not thrown. */
export function toDates(column: RawColumn, lines: Uint32Array, given?: DateOrder, expected?: DateOrder): Dates | Error {
  const firstOf = (isWanted: (kind: number) => boolean): Example | undefined =>
    column.examples
      .flatMap((example, kind) => (example && isWanted(kind) ? example : []))
      .sort((a, b) => a.line - b.line)[0];
  const stray = firstOf((kind) => kind === Kind.text || (column.dates !== undefined && isNumber(kind)));
  if (stray) return column.error(stray, `is no date. Correct it, list it in the option missing, or ${OTHER_TYPE}.`);
  if (column.dates) return fromTexts(column, lines, given, expected);
  const number = firstOf(isNumber);
  return number ? fromNumbers(column, number) : { times: new Float64Array(column.length).fill(NaN) };
}
