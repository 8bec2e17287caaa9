import { rmSync } from 'node:fs';
import type { MetricRow } from '../core/buffered-logger.ts';
import { warn } from '../core/warn.ts';
import { appendWhole, replaceFile, sizeOf } from '../files/safe-writes.ts';
import { formatHeader, readMetricsCsv } from './read-metrics-csv.ts';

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
    let rows = 0;
    let lastRow: string[] = [];
    const found =
      size === 0
        ? { columns: [], needsRepair: false }
        : readMetricsCsv(this.#file, (cells) => {
            rows++;
            lastRow = cells;
          });
    this.#columns = found.columns.length > 0 ? found.columns : ['step'];
    this.#rows = rows;
    this.#lastStep = Number(lastRow[this.#columns.indexOf('step')] ?? -1);
    if (found.needsRepair) this.#rewrite(this.#columns, rows);
    else this.#size = size;
  }

  /** Keeps the first rows, padded or cut to the columns. */
  #rewrite(columns: string[], maxRows: number): void {
    const lines = [formatHeader(columns)];
    const stepPlace = columns.indexOf('step');
    if (this.#rows > 0) {
      readMetricsCsv(this.#file, (cells) => {
        if (lines.length > maxRows) return;
        cells.length = columns.length;
        lines.push(cells.join(','));
        this.#lastStep = Number(cells[stepPlace]);
      });
    }
    replaceFile(this.#file, lines.join('\n') + '\n');
    this.#columns = columns;
    this.#rows = lines.length - 1;
    this.#size = sizeOf(this.#file);
  }
}
