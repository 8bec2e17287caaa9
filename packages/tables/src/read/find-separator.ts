import Papa from 'papaparse';
import { isNumber, Kind, parseCell } from '../columns/parse-cell.ts';
import { alignedCells } from './aligned.ts';

/** The comma is last because it is the likeliest to stand inside cells, as in 1,5. */
const CANDIDATES = ['\t', ';', '|', ','];

/** The most frequent of some widths, or the greatest of those that tie. */
export function usualWidth(widths: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const width of widths) counts.set(width, (counts.get(width) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** What separates cells. In an aligned table that is any run of blanks, and `delimiter` is one space. */
export interface Separator {
  delimiter: string;
  isAligned: boolean;
}

type Rows = string[][];

function splitAt(head: string, delimiter: string, quotes: boolean): Rows {
  return Papa.parse<string[]>(head, { delimiter, newline: '\n', skipEmptyLines: 'greedy', fastMode: !quotes }).data;
}

const mostly = <Item>(items: Item[], test: (item: Item) => boolean): boolean =>
  items.filter(test).length > items.length / 2;
const hasGap = (text: string): boolean => /\s\s/.test(text.trim());
const widthOf = (rows: Rows): number => usualWidth(rows.map(({ length }) => length).filter((cells) => cells > 1));

/** Higher if more rows have one width, and if they begin earlier. */
function regularity(rows: Rows): number {
  const width = widthOf(rows);
  const start = rows.findIndex(({ length }) => length === width);
  const regular = rows.filter(({ length }) => length === width).length;
  return start < 0 || regular < (rows.length - start) / 2 ? -Infinity : regular - start;
}

function countNumberColumns(rows: Rows): number {
  const width = widthOf(rows);
  const regular = rows.filter(({ length }) => length === width).slice(0, 20);
  const holdsNumbers = (place: number): boolean =>
    mostly(regular, (cells) => isNumber(parseCell(cells[place]!.trim()).kind));
  return [...Array(width).keys()].filter(holdsNumbers).length;
}

/** The mark that fits the first lines of a file. The parser's own guess is misled by titles and decimal commas. */
function findMark(head: string, quotes: boolean): string | undefined {
  // The parser sees an opening quote only right after the delimiter, so a space before it has to be part of that.
  const candidates = CANDIDATES.flatMap((mark) => (head.includes(`${mark} "`) ? [`${mark} `, mark] : [mark]));
  const scores = candidates.map((mark) => (head.includes(mark) ? regularity(splitAt(head, mark, quotes)) : -Infinity));
  const best = Math.max(...scores);
  return best === -Infinity ? undefined : candidates[scores.indexOf(best)]!;
}

/** Whether the blanks in a file without marks separate columns, and not the words of a single one. */
function areColumns(lines: string[], rows: Rows): boolean {
  const width = widthOf(rows);
  const regular = lines.filter((_, place) => rows[place]!.length === width);
  if (mostly(regular, hasGap)) return true;
  // Such as "1 234" or "Jan 5 2020". The first line may be the name.
  const areValues = regular.slice(Math.sign(regular.length - 1)).every((line) => parseCell(line).kind !== Kind.text);
  return !areValues && countNumberColumns(rows) > 1;
}

/** Whether blanks separate the cells though a mark fits too, as with decimal commas, or a tab before the last cell. */
function fitBetter(rows: Rows, marked: Rows, mark: string): boolean {
  if (!mostly(marked, (cells) => cells.some(hasGap))) return false;
  const width = widthOf(rows);
  const holdsMark = (cell: string): boolean =>
    cell.includes(mark.charAt(0)) && cell[0] !== '"' && !isNumber(parseCell(cell).kind);
  if (rows.some((cells) => cells.length === width && cells.some(holdsMark))) return false;
  const isWhole = rows[0]!.length === width || marked[0]!.length !== widthOf(marked);
  const gain = countNumberColumns(rows) - countNumberColumns(marked);
  return isWhole && (gain > 0 || (gain === 0 && width < widthOf(marked) && mark === ','));
}

/** How to split a file that starts with `head`. */
export function findSeparator(head: string, quotes: boolean, given: string | undefined): Separator {
  if (given !== undefined && given !== ' ') return { delimiter: given, isAligned: false };
  const lines = head.split('\n').filter((line) => line.trim());
  const rows = lines.map((line) => alignedCells(line, quotes));
  if (given) {
    // Where single spaces fit better, two in a row enclose an empty cell.
    const isPadded = lines.some((line, place) => line !== rows[place]!.join(' '));
    return { delimiter: given, isAligned: isPadded && regularity(rows) >= regularity(splitAt(head, given, quotes)) };
  }
  const mark = findMark(head, quotes);
  const width = widthOf(rows);
  const isRegular = mostly(rows, ({ length }) => length === width);
  const isAligned = isRegular && (mark ? fitBetter(rows, splitAt(head, mark, quotes), mark) : areColumns(lines, rows));
  return { delimiter: isAligned ? ' ' : (mark ?? ','), isAligned };
}
