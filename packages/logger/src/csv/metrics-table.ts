import { rmSync } from 'node:fs';
import Papa from 'papaparse';
import { writeAtomicallySync } from '@x/platform';
import type { MetricRow } from '../core/buffered-logger.ts';
import { warn } from '../core/warn.ts';
import { appendWhole, sizeOf } from '../files/safe-writes.ts';
import { formatHeader, readMetricsCsv, warnOfCutLine } from './read-metrics-csv.ts';

/** Counts, not a byte offset: a new column moves every row. */
export interface TablePosition {
  rows: number;
  columns: number;
}

/** A metrics.csv. Rows are appended; the file is replaced only to add columns or to rewind. */
export class MetricsTable {
  readonly #file: string;
  #columns = ['step'];
  #rows = 0;
  #lastStep = -1;
  /** The size we left the file at. Any other means that what we know of it is stale. */
  #size = 0;

  constructor(file: string) {
    this.#file = file;
  }

  lastStep(): number {
    this.#sync();
    return this.#lastStep;
  }

  position(): TablePosition {
    this.#sync();
    return { rows: this.#rows, columns: this.#columns.length };
  }

  append(rows: readonly MetricRow[]): void {
    this.#sync();
    const places = new Map(this.#columns.map((name, place) => [name, place]));
    for (const { names } of rows) for (const name of names) if (!places.has(name)) places.set(name, places.size);
    if (places.size > this.#columns.length) this.#rewrite([...places.keys()], Infinity);

    const stepPlace = places.get('step')!;
    const cells = new Array<number | ''>(places.size);
    let text = '';
    for (const { step, names, values } of rows) {
      cells.fill('');
      cells[stepPlace] = step;
      for (let i = 0; i < names.length; i++) cells[places.get(names[i]!)!] = values[i]!;
      text += cells.join(',') + '\n';
    }
    appendWhole(this.#file, text);
    this.#size += text.length;
    this.#rows += rows.length;
    this.#lastStep = rows.at(-1)!.step;
  }

  rewind({ rows, columns }: TablePosition): void {
    if (rows === 0) rmSync(this.#file, { force: true });
    this.#sync();
    if (this.#rows < rows) {
      warn(`${this.#file} has ${this.#rows} of the ${rows} rows logged before the checkpoint. Logging goes on.`);
    } else if (this.#rows > rows || this.#columns.length > columns) {
      this.#rewrite(this.#columns.slice(0, columns), rows);
    }
  }

  #sync(): void {
    const size = sizeOf(this.#file);
    if (size === this.#size) return;
    if (size === 0) {
      [this.#columns, this.#rows, this.#lastStep, this.#size] = [['step'], 0, -1, 0];
      return;
    }
    let count = 0;
    let lastRow: string[] = [];
    const { columns, needsRepair, cutLine } = readMetricsCsv(this.#file, (rows) => {
      count += rows.length;
      lastRow = rows.at(-1) ?? lastRow;
    });
    warnOfCutLine(this.#file, cutLine);
    this.#columns = columns.length > 0 ? columns : ['step'];
    this.#rows = count;
    this.#lastStep = Number(lastRow[columns.indexOf('step')] ?? -1);
    if (needsRepair) this.#rewrite(this.#columns, count);
    else this.#size = size;
  }

  /** Keeps the first rows, padded or cut to the columns. */
  #rewrite(columns: string[], maxRows: number): void {
    let count = 0;
    let lastRow: string[] = [];
    writeAtomicallySync(this.#file, formatHeader(columns), (append) => {
      if (this.#rows === 0) return;
      readMetricsCsv(this.#file, (rows) => {
        const kept = rows.slice(0, maxRows - count);
        count += kept.length;
        lastRow = kept.at(-1) ?? lastRow;
        append(kept.map((cells) => formatRow(cells, columns.length)).join(''));
      });
    });
    this.#columns = columns;
    this.#rows = count;
    this.#lastStep = Number(lastRow[columns.indexOf('step')] ?? -1);
    this.#size = sizeOf(this.#file);
  }
}

/** We write only numbers, but a user may have added a column of notes. */
function formatRow(cells: string[], width: number): string {
  cells.length = width;
  return (cells.some((cell) => /[",\r\n]/.test(cell)) ? Papa.unparse([cells]) : cells.join(',')) + '\n';
}
