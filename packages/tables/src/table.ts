import { nameFinder } from './fold.ts';
import type { ColumnType, DateOrder, ReadTableOptions } from './options.ts';
import { counted, quote, quoteAll } from './wording.ts';

/** What a column was read as. */
export interface TableColumn {
  readonly name: string;
  readonly type: ColumnType;
  /** Why it has this type. */
  readonly reason: string;
  /** What stood beside every number, such as `$` or `kg`, or the empty string. */
  readonly unit: string;
}

/** A category column: its labels in order, and each row's place among them, or -1 for a missing value. */
export interface Categories {
  readonly labels: readonly string[];
  readonly codes: Int16Array;
}

/** A date column: milliseconds since 1970, or NaN for a missing value, and the order of day and month if it had one. */
export interface Dates {
  readonly times: Float64Array;
  readonly order?: DateOrder;
}

export interface StoredColumn extends TableColumn {
  readonly numbers?: Float64Array;
  readonly categories?: Categories;
  /** An error waits here until the dates are asked for, so that a column that nobody uses stops nobody. */
  readonly dates?: Dates | Error;
  readonly texts?: readonly string[];
}

interface TableParts {
  file: string;
  columns: readonly StoredColumn[];
  lines: Uint32Array;
  notes: readonly string[];
  options: ReadTableOptions;
  cells: readonly (readonly string[])[] | undefined;
}

/** A file's rows, held column by column in typed arrays. */
export class Table {
  readonly file: string;
  /** The number of rows. */
  readonly length: number;
  /** Every column in the file's order, with those that are left out. */
  readonly columns: readonly TableColumn[];
  /** The line of the file that each row starts on or, in Parquet, shards and JSON of one line, its number. From 1. */
  readonly lines: Uint32Array;
  /** Lines that were left out, spellings that were merged, and other choices that the reader made. */
  readonly notes: readonly string[];
  /** The options that it was read with. */
  readonly options: Readonly<ReadTableOptions>;
  readonly #stored: readonly StoredColumn[];
  readonly #cells: TableParts['cells'];
  readonly #find: (name: string) => number;

  constructor({ file, columns, lines, notes, options, cells }: TableParts) {
    this.file = file;
    this.length = lines.length;
    this.columns = columns.map(({ name, type, reason, unit }) => ({ name, type, reason, unit }));
    this.lines = lines;
    this.notes = notes;
    this.options = structuredClone(options);
    this.#stored = columns;
    this.#cells = cells;
    this.#find = nameFinder(
      file,
      columns.map(({ name }) => name),
    );
  }

  /** The column of this name, in any case or spacing. If there is none, the error lists those there are. */
  column(name: string): TableColumn {
    return this.columns[this.#find(name)]!;
  }

  /** A number column's values, with NaN for the missing. */
  numbers(name: string): Float64Array {
    return this.#stored[this.#find(name)]!.numbers ?? this.#refuse(name, 'number');
  }

  /** A category column's labels, and each row's place among them, or -1 for the missing. */
  categories(name: string): Categories {
    return this.#stored[this.#find(name)]!.categories ?? this.#refuse(name, 'category');
  }

  /** A date column's values. It throws if one is no date, or if day and month cannot be told apart. */
  dates(name: string): Dates {
    const dates = this.#stored[this.#find(name)]!.dates ?? this.#refuse(name, 'date');
    if (dates instanceof Error) throw dates;
    return dates;
  }

  /** A text column's cells, without the blanks around them. Only an empty one is missing: "NA" is a text. */
  texts(name: string): readonly string[] {
    return this.#stored[this.#find(name)]!.texts ?? this.#refuse(name, 'text');
  }

  /** A row's text, one cell for each of `columns`. */
  cells(row: number): readonly string[] {
    if (!this.#cells) throw new Error(`The text of ${this.file} was not kept. Read it with the option keepCells.`);
    const cells = this.#cells[row];
    if (!cells) throw new RangeError(`There is no row ${row} in ${counted(this.length, 'row')}.`);
    return cells;
  }

  /** For people: a line on each column's type and missing values, then the notes. */
  describe(): string {
    const width = Math.min(30, Math.max(...this.columns.map(({ name }) => name.length)));
    const columns = this.#stored.map((column) => `  ${column.name.padEnd(width)}  ${this.#describeColumn(column)}`);
    const size = `${this.file}: ${counted(this.length, 'row')}, ${counted(columns.length, 'column')}`;
    return [size, ...columns, ...this.notes].join('\n');
  }

  #describeColumn({ reason, unit, dates, categories, texts, ...column }: StoredColumn): string {
    if (dates instanceof Error) return `date      ${dates.message}`;
    const numbers = column.numbers ?? dates?.times;
    if (texts) {
      const empty = this.lines.filter((_, row) => texts[row] === '');
      return empty.length === 0 ? 'text' : `text      ${empty.length} empty, first on line ${empty[0]}`;
    }
    if (!numbers && !categories) return `left out  ${reason}`;
    const missing = this.lines.filter((_, row) => (numbers ? Number.isNaN(numbers[row]) : categories!.codes[row]! < 0));
    const details = [
      categories && `${counted(categories.labels.length, 'value')}: ${quoteAll(categories.labels, 4)}`,
      categories && reason !== 'text' && reason,
      dates?.order && `in the order ${dates.order}`,
      unit && `in ${unit}`,
      missing.length > 0 && `${missing.length} missing, first on line ${missing[0]}`,
    ];
    return `${column.type.padEnd(8)}  ${details.filter(Boolean).join('; ')}`.trimEnd();
  }

  #refuse(name: string, wanted: ColumnType): never {
    const { type, reason } = this.column(name);
    const state = type === 'ignore' ? 'was left out' : `was read as ${type === 'text' ? '' : 'a '}${type}`;
    throw new TypeError(
      `Column ${quote(name)} of ${this.file} ${state} (${reason}). Give it the type "${wanted}" in the option types.`,
    );
  }
}
