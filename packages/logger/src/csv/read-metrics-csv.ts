import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { sizeOf } from '../files/safe-writes.ts';

const MAX_BYTES = 500e6;

/** A leading apostrophe is escaped too, so that removing one always gives the name back. */
const NEEDS_APOSTROPHE = /^(\s*[=+\-@]|['\t\r\n])/;

export function formatHeader(columns: readonly string[]): string {
  return Papa.unparse([columns], { escapeFormulae: NEEDS_APOSTROPHE });
}

/** Calls back with each whole row of a metrics.csv. A last line with no line break was cut short, and is left out. */
export function readMetricsCsv(
  file: string,
  onRow: (cells: string[], columns: readonly string[]) => void,
): { columns: string[]; needsRepair: boolean } {
  if (sizeOf(file) > MAX_BYTES) {
    throw new RangeError(`${file} is over ${MAX_BYTES / 1e6} MB, too large to read back. Log less often.`);
  }
  const text = new TextDecoder().decode(readFileSync(file));
  const whole = text.slice(0, text.lastIndexOf('\n') + 1);
  let columns: string[] | undefined;
  let row = 0;
  let needsRepair = whole.length < text.length;

  Papa.parse<string[]>(whole, {
    delimiter: ',',
    skipEmptyLines: 'greedy',
    step({ data: cells, meta }) {
      row++;
      if (columns) {
        if (cells.length === columns.length) return onRow(cells, columns);
        throw new Error(`Row ${row} of ${file} has ${cells.length} cells, but its header has ${columns.length}.`);
      }
      columns = cells.map((name) => name.replace(/^'/, ''));
      needsRepair ||= meta.linebreak !== '\n';
      if (!columns.includes('step')) {
        throw new Error(`${file} has no "step" column. It must be UTF-8 text with commas, as CsvLogger writes it.`);
      }
    },
  });
  return { columns: columns ?? [], needsRepair };
}
