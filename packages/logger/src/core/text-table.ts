import { checkName } from './checks.ts';
import type { TextRow } from './logger.ts';

const MAX_CELLS = 10_000;
const MAX_CHARACTERS = 1_000_000;

export interface TextTableRecord {
  name: string;
  step: number;
  columns: string[];
  rows: string[][];
}

/** Checks and copies a table of texts. Its columns are the rows' keys, in order of first use. */
export function toTextTableRecord(name: string, rows: readonly TextRow[], step: number): TextTableRecord {
  checkName(name);
  const isRow = (row: unknown): boolean => typeof row === 'object' && row !== null && !Array.isArray(row);
  const columns = Array.isArray(rows) && rows.every(isRow) ? [...new Set(rows.flatMap(Object.keys))] : [];
  if (columns.length === 0) {
    throw new TypeError(`Table "${name}" takes a list of one or more rows, such as [{ prompt, answer }].`);
  }
  if (rows.length * columns.length > MAX_CELLS) throw new RangeError(`Table "${name}" has over ${MAX_CELLS} cells.`);
  const cellOf = (row: TextRow, column: string): string => {
    const value = (Object.hasOwn(row, column) ? row[column] : undefined) ?? '';
    if (typeof value === 'string' || typeof value === 'number') return String(value);
    throw new TypeError(`"${column}" in table "${name}" must be text or a number, not ${typeof value}.`);
  };
  const table = { name, step, columns, rows: rows.map((row) => columns.map((column) => cellOf(row, column))) };
  if (lengthOf(table) > MAX_CHARACTERS) throw new RangeError(`Table "${name}" has over ${MAX_CHARACTERS} characters.`);
  return table;
}

/** Its characters, with one more for each cell. */
export function lengthOf({ columns, rows }: TextTableRecord): number {
  return [columns, ...rows].flat().reduce((sum, cell) => sum + cell.length + 1, 0);
}
