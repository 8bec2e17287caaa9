import { isNumber, Kind, parseCell } from '../columns/parse-cell.ts';
import { cleanName } from '../fold.ts';
import { lineError, quote, quoteAll } from '../wording.ts';
import { usualWidth } from './find-separator.ts';
import type { Row } from '../row.ts';

/** Where a table starts among the first rows of its file, and how wide it is. */
export interface Layout {
  /** An empty string for a column without a name. */
  names: string[];
  hasHeader: boolean;
  /** The rows above the header. */
  title: Row[];
  body: Row[];
  /** Rows may differ in width only by the empty cells that a trailing delimiter leaves. */
  minWidth: number;
  maxWidth: number;
}

const countFilled = ({ cells }: Row): number => cells.filter(Boolean).length;
const extentOf = (cells: readonly string[]): number => cells.findLastIndex(Boolean) + 1;

function isValue(text = ''): boolean {
  const { kind, unit } = parseCell(text);
  return kind === Kind.date || (isNumber(kind) && unit === '');
}

/** Names such as 2023, 2024, or the 0, 1, 2 of columns that were never named. */
function areNumberedNames(names: readonly string[]): boolean {
  const areYears = names.every((name, i) => /^(19|20)\d\d$/.test(name) && (i === 0 || name > names[i - 1]!));
  return (names.length > 1 && areYears) || (names.length > 2 && names.every((name, i) => name === String(i)));
}

/** The cells of a row that stand above numbers or dates. */
function cellsAboveValues(rows: readonly Row[], place: number): string[] {
  const sample = rows.slice(place + 1, place + 11);
  return rows[place]!.cells.filter((cell, column) => {
    const values = sample.filter((row) => isValue(row.cells[column]));
    return parseCell(cell).kind !== Kind.missing && values.length > sample.length / 2;
  });
}

const areData = (cells: string[]): boolean => cells.length > 0 && cells.every(isValue) && !areNumberedNames(cells);
const areNames = (cells: string[]): boolean => cells.length > 0 && !cells.some(isValue);

function findHeaderPlace(file: string, rows: readonly Row[], width: number): number {
  const regular = rows.filter(({ cells }) => cells.length === width);
  const mostFilled = Math.max(...regular.map(countFilled));
  const extent = Math.max(...regular.map(({ cells }) => extentOf(cells)));
  const place = rows.findIndex((row) => row.cells.length >= extent && countFilled(row) > mostFilled / 2);
  // In a narrow table, a line such as "Exported by,Ann," fills enough cells too, but stops short of the last.
  const fullPlace = rows.findIndex(({ cells }, i) => i >= place && extentOf(cells) >= extent);
  if (fullPlace > place && areNames(cellsAboveValues(rows, fullPlace))) return fullPlace;
  const { cells, line } = rows[place]!;
  const above = rows[place - 1];
  if (!areData(cellsAboveValues(rows, place))) return place;
  // A header that is short or has gaps, where a title would fill the first cell alone.
  if (above && extentOf(above.cells) > 1) return place - 1;
  throw lineError(
    file,
    line,
    `${quoteAll(cells, 4)} look like data, not column names. Add a header row, or set the option header ` +
      `to false if there is none, or to ${line} if these are the names.`,
  );
}

/** In a table of only words, no numbers show which row is the header. But names do not recur among the values. */
function beginsWithData(file: string, rows: readonly Row[], width: number): boolean {
  const [{ cells, line }, ...below] = rows as [Row, ...Row[]];
  const hasValues = (place: number): boolean =>
    below.filter((row) => isValue(row.cells[place])).length > below.length / 2;
  if (cells.length !== width || cells.some((cell, place) => !cell || hasValues(place))) return false;
  const others = below.filter((row) => row.cells.some((cell, place) => cell !== cells[place]));
  const recurring = cells.filter((cell, place) => others.some((row) => row.cells[place] === cell));
  const recursWhole = others.length < below.length;
  const othersRecur = new Set(others.map((row) => JSON.stringify(row.cells))).size < others.length;
  if (recurring.length === width || (recursWhole && (recurring.length > 0 || othersRecur))) return true;
  const isAmongOthers = (cell: string): boolean => others.some((row) => row.cells[cells.indexOf(cell)] !== cell);
  if (!recursWhole && recurring.filter(isAmongOthers).length < width / 2) return false;
  throw lineError(
    file,
    line,
    `${quoteAll(recursWhole ? cells : recurring, 4)} also stands below, so this line may be data and not column names. ` +
      `Set the option header to false if there is none, or to ${line} if these are the names.`,
  );
}

function checkUnique(file: string, names: readonly string[], line: number): void {
  const places = new Map<string, number>();
  names.forEach((name, place) => {
    const first = places.get(name);
    if (name === '' || first === undefined) return void places.set(name, place);
    const cure = 'Rename one, or, if the names are on another line, set the option header to it.';
    throw lineError(file, line, `columns ${first + 1} and ${place + 1} are both named ${quote(name)}. ${cure}`);
  });
}

export function findLayout(file: string, rows: readonly Row[], header: number | false | undefined): Layout {
  if (header && rows[0]?.line !== header) {
    throw lineError(file, header, 'there are no column names here. Set the option header to the line that has them.');
  }
  if (rows.length === 0) throw new Error(`${file} is empty. A table needs a header and at least one row.`);
  const widths = rows.map(({ cells }) => cells.length);
  const wide = widths.filter((cells) => cells > 1);
  const width = usualWidth(wide.length > 1 ? wide : widths);
  if (header === false || (header === undefined && beginsWithData(file, rows, width))) {
    const names = Array.from({ length: width }, (_, place) => `column ${place + 1}`);
    return { names, hasHeader: false, title: [], body: [...rows], minWidth: width, maxWidth: width };
  }
  const place = header ? 0 : findHeaderPlace(file, rows, width);
  const { cells, line } = rows[place]!;
  const names = cells.map(cleanName);
  checkUnique(file, names, line);
  const body = rows.slice(place + 1);
  const isPadded = body.every((row) => row.cells.length !== width || extentOf(row.cells) <= names.length);
  const isUsual = body.filter((row) => row.cells.length === width).length > body.length / 2;
  const maxWidth = isPadded && isUsual ? Math.max(width, names.length) : names.length;
  return { names, hasHeader: true, title: rows.slice(0, place), body, minWidth: extentOf(names), maxWidth };
}
