import { quote, quoteAll } from './wording.ts';

/** What the spellings of one category have in common, whatever their case, spacing and typography. */
export function foldCategory(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cc}\u200B\uFEFF]+/gu, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-—−]/g, '-')
    .trim()
    .replace(/(?<=\p{L})\.$/u, '')
    .replace(/^(-?\d+)[.,]00?$/, '$1');
}

/** The same for a column's name, so that "Temp max" finds temp_max. */
export function foldName(name: string): string {
  return foldCategory(name).replace(/[ _]|(?<=\p{L})-(?=\p{L})/gu, '');
}

/** A column's name on one line, with single spaces. */
export function cleanName(name: string): string {
  return name
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** A function that gives the place of a name in `names`: by its exact spelling, or else by the only similar one. */
export function nameFinder(file: string, names: readonly string[]): (name: string) => number {
  const exact = new Map(names.map((name, place) => [name, place]));
  const similar = new Map<string, number | undefined>();
  names.map(foldName).forEach((key, place) => similar.set(key, similar.has(key) ? undefined : place));
  return (name) => {
    const place = exact.get(name) ?? similar.get(foldName(name));
    if (place !== undefined) return place;
    throw new Error(`${file} has no column ${quote(name)}. Its columns are: ${quoteAll(names)}.`);
  };
}

/** An order that is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
