import { closeSync, openSync, readSync } from 'node:fs';
import Papa from 'papaparse';
import { warn } from '../core/warn.ts';

const BLOCK_BYTES = 2 ** 18;
/** Holds a header of the most and longest names that a logger accepts. */
const MAX_ROW_LENGTH = 2 ** 25;

/** A leading apostrophe is escaped too, so that removing one always gives the name back. */
const NEEDS_APOSTROPHE = /^(\s*[=+\-@]|['\t\r\n])/;

export function formatHeader(columns: readonly string[]): string {
  return Papa.unparse([columns], { escapeFormulae: NEEDS_APOSTROPHE }) + '\n';
}

/** Calls back with the rows of a metrics.csv, a block at a time, so that its size does not matter. */
export function readMetricsCsv(
  file: string,
  onRows: (rows: string[][], columns: readonly string[]) => void,
): { columns: string[]; needsRepair: boolean; cutLine: string } {
  let columns: string[] | undefined;
  let newline: Papa.ParseConfig['newline'];
  let rest = '';
  let rowNumber = 1;

  for (const block of readBlocks(file)) {
    rest += block;
    if (rest.length > MAX_ROW_LENGTH) throw new RangeError(`Row ${rowNumber} of ${file} has no end. Is a quote open?`);
    const end = endOfWholeRows(rest);
    if (end === 0) continue;
    const { data, meta } = Papa.parse<string[]>(rest.slice(0, end), { delimiter: ',', newline });
    rest = rest.slice(end);
    newline = meta.linebreak as typeof newline;

    const rows = data.filter((cells) => cells.some((cell) => cell.trim() !== ''));
    if (rows.length === 0) continue;
    columns ??= toColumns(file, rows.shift()!);
    for (const { length } of rows) {
      rowNumber++;
      if (length === columns.length) continue;
      throw new Error(`Row ${rowNumber} of ${file} has ${length} cells, but its header has ${columns.length}.`);
    }
    onRows(rows, columns);
  }
  if (/[\r\n]/.test(rest.trim())) throw new Error(`A quote is left open after row ${rowNumber} of ${file}. Close it.`);
  return { columns: columns ?? [], needsRepair: rest !== '' || newline !== '\n' || !columns, cutLine: rest.trim() };
}

/** A kill and a text editor both leave a last line with no line break, and nothing tells which it was. */
export function warnOfCutLine(file: string, line: string): void {
  if (line) warn(`The last line of ${file} has no line break, so it may be cut short. Left out: ${line.slice(0, 200)}`);
}

function* readBlocks(file: string): Generator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    for (let size; (size = readSync(descriptor, buffer)) > 0;) {
      const text = decoder.decode(buffer.subarray(0, size), { stream: true });
      // Completes a "\r\n" that the block's end may have split.
      const next = size === BLOCK_BYTES && text.endsWith('\r') ? readSync(descriptor, buffer, 0, 1, null) : 0;
      yield text + decoder.decode(buffer.subarray(0, next), { stream: true });
    }
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw cause;
    throw new Error(`${file} is not UTF-8 text. Save it as "CSV UTF-8".`, { cause });
  } finally {
    closeSync(descriptor);
  }
}

/** The place after the last line break that is outside quotes. */
function endOfWholeRows(text: string): number {
  let end = 0;
  let start = 0;
  text.split('"').forEach((part, index) => {
    const lineBreak = index % 2 ? -1 : Math.max(part.lastIndexOf('\n'), part.lastIndexOf('\r'));
    if (lineBreak >= 0) end = start + lineBreak + 1;
    start += part.length + 1;
  });
  return end;
}

function toColumns(file: string, header: string[]): string[] {
  const columns = header.map((name) => name.replace(/^'/, ''));
  if (!columns.includes('step')) {
    throw new Error(`${file} has no "step" column. It must be separated by commas, as CsvLogger writes it.`);
  }
  if (new Set(columns).size < columns.length) throw new Error(`Two columns of ${file} have the same name. Rename one.`);
  return columns;
}
