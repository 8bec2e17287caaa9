import { nameFinder } from '../fold.ts';
import { MAX_CELLS, MAX_COLUMNS } from '../limits.ts';
import type { ColumnType, DateOrder, ReadTableOptions } from '../options.ts';
import type { Row } from '../row.ts';
import { Table } from '../table.ts';
import { counted, lineError } from '../wording.ts';
import { finishColumns } from './finish-columns.ts';
import { cellParser, Kind } from './parse-cell.ts';
import { grown, RawColumn } from './raw-column.ts';

/** What an earlier table settled, so that a few new rows need not show it again. */
export interface Expectations {
  /** The type of the columns that the option `types` does not name. */
  otherType?: ColumnType;
  /** The category columns, whose labels are then not taken for missing values or footers. */
  categories?: readonly { name: string; labels: readonly string[] }[];
  /** The date columns, with the order that their day and month had. */
  dates?: readonly { name: string; order?: DateOrder }[];
}

/** Collects rows into columns, and makes a table of them. */
export class ColumnSet {
  readonly #file: string;
  readonly #options: ReadTableOptions;
  readonly #expected: Expectations;
  readonly #columns: RawColumn[];
  readonly #unnamed: Set<RawColumn>;
  readonly #find: (name: string) => number;
  readonly #cells: string[][] | undefined;
  #lines = new Uint32Array(16);
  #length = 0;

  /** A column without a name has the empty string in `header`. */
  constructor(file: string, header: readonly string[], options: ReadTableOptions, expected: Expectations) {
    if (header.length > MAX_COLUMNS) {
      throw new RangeError(`${file} is over the limit of ${counted(MAX_COLUMNS, 'column')}. Export fewer columns.`);
    }
    const taken = new Set(header);
    const names = header.map((name, place) => {
      const standIn = `column ${place + 1}`;
      return name || (taken.has(standIn) ? `${standIn} (unnamed)` : standIn);
    });
    this.#find = nameFinder(file, names);
    const types = new Map(Object.entries(options.types ?? {}).map(([name, type]) => [this.#find(name), type]));
    const parse = cellParser(options.missing);
    this.#file = file;
    this.#options = options;
    this.#expected = expected;
    this.#columns = names.map(
      (name, place) => new RawColumn(file, name, types.get(place) ?? expected.otherType, parse),
    );
    this.#unnamed = new Set(this.#columns.filter((_, place) => header[place] === ''));
    this.#cells = options.keepCells ? [] : undefined;
  }

  add({ cells, values, line }: Row): void {
    const columns = this.#columns;
    if ((this.#length + 1) * columns.length > MAX_CELLS) {
      const cure = 'Export fewer rows or columns, or give the rows to a DataLoader with readRecords.';
      throw lineError(this.#file, line, `the table is over the limit of ${counted(MAX_CELLS, 'cell')}. ${cure}`);
    }
    if (this.#length === this.#lines.length) this.#lines = grown(this.#lines);
    this.#lines[this.#length++] = line;
    this.#cells?.push(cells);
    for (let place = 0; place < columns.length; place++) {
      const column = columns[place]!;
      if (column.givenType !== 'ignore') column.push(cells[place] ?? '', line, values?.[place]);
    }
  }

  /** `delimiter` is the one that the file had, which hints at its decimal mark. */
  finish(notes: string[], { delimiter = ',', mayHaveFooter = true } = {}): Table {
    const [file, options, unnamed] = [this.#file, this.#options, this.#unnamed];
    if (this.#length === 0) throw new Error([`${file} has a header but no rows of data.`, ...notes].join(' '));
    const lines = this.#lines.slice(0, this.#length);
    // A trailing delimiter leaves a column with neither a name nor a value.
    const isReal = this.#columns.map((column, place) => {
      if (!unnamed.has(column) || (column.givenType && column.givenType !== 'ignore')) return true;
      return this.#cells?.some((row) => row[place]) ?? column.counts[Kind.missing] !== column.length;
    });
    const { categories = [], dates = [] } = this.#expected;
    const named = (name: string): RawColumn => this.#columns[this.#find(name)]!;
    const columns = finishColumns(
      this.#columns.filter((_, place) => isReal[place]),
      {
        options,
        delimiter,
        lines,
        unnamed,
        notes,
        mayHaveFooter: mayHaveFooter && !options.keepFooter,
        withNaLabel: new Set(categories.filter(({ labels }) => labels.includes('NA')).map(({ name }) => named(name))),
        dateOrders: new Map(dates.map(({ name, order }) => [named(name), order])),
      },
    );
    const cells = this.#cells?.map((row) => isReal.flatMap((keep, place) => (keep ? [row[place] ?? ''] : [])));
    return new Table({ file, columns, lines, notes, cells, options });
  }
}
