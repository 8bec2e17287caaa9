import { compareText, foldCategory } from '../fold.ts';
import type { ReadTableOptions } from '../options.ts';
import type { Categories } from '../table.ts';
import { counted, quote } from '../wording.ts';
import { Kind } from './parse-cell.ts';
import type { RawColumn, Spelling } from './raw-column.ts';

export function categoryKey(label: string, isExact: boolean): string {
  return isExact ? label.normalize() : foldCategory(label);
}

/** Among codes such as EU and SA, NA is one more: North America, or Namibia. */
function isNaACode(spellings: readonly Spelling[]): boolean {
  const present = spellings.filter(({ cell }) => cell.kind !== Kind.missing);
  return present.length > 0 && present.every(({ text }) => /^[A-Z]{2}$/.test(text));
}

/** `keepNa` says that "NA" is a label here, whatever else the column holds. */
export function toCategories(
  column: RawColumn,
  options: ReadTableOptions,
  keepNa: boolean,
  notes: string[],
): Categories {
  const spellings = [...column.spellings!.values()];
  const naIsLabel = keepNa || (!options.missing && isNaACode(spellings));
  const groups = new Map<string, Spelling[]>();
  for (const spelling of spellings) {
    if (spelling.cell.kind === Kind.missing && !(naIsLabel && spelling.text === 'NA')) continue;
    const key = categoryKey(spelling.text, options.exactCategories ?? false);
    if (groups.has(key)) groups.get(key)!.push(spelling);
    else groups.set(key, [spelling]);
  }

  const places = new Int16Array(spellings.length).fill(-1);
  const merged: [Spelling, string][] = [];
  const labels = [...groups.keys()].sort(compareText).map((key, place) => {
    const group = groups.get(key)!.sort((a, b) => b.count - a.count);
    const label = group[0]!.text.normalize();
    for (const spelling of group) {
      places[spelling.code] = place;
      if (spelling.text.normalize() !== label) merged.push([spelling, label]);
    }
    return label;
  });
  if (merged[0]) {
    const [{ text, line }, label] = merged[0];
    const more = merged.length > 1 ? `, and merged ${counted(merged.length - 1, 'more spelling')}` : '';
    notes.push(
      `Read ${quote(text)} in column ${quote(column.name)}, line ${line}, as ${quote(label)}${more}. ` +
        'The option exactCategories keeps them apart.',
    );
  }
  const codes = new Int16Array(column.length);
  for (let row = 0; row < codes.length; row++) codes[row] = places[column.codes[row]!]!;
  return { labels, codes };
}
