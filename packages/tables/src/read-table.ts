import { pathOf } from '#platform/read/open-bytes';
import { finishColumns } from './columns/finish-columns.ts';
import { cellParser, Kind } from './columns/parse-cell.ts';
import { grown, RawColumn } from './columns/raw-column.ts';
import { nameFinder } from './fold.ts';
import { MAX_CELLS } from './limits.ts';
import { checkReadOptions, type ColumnType, type ReadTableOptions } from './options.ts';
import { BodyFilter } from './read/body-filter.ts';
import { findLayout } from './read/find-header.ts';
import { readRows, type Row } from './read/read-rows.ts';
import { openSource } from './read/source.ts';
import { Table } from './table.ts';
import { counted, lineError } from './wording.ts';

/** What an earlier table settled, so that a few new rows need not show it again. */
export interface Expectations {
  /** The type of the columns that the option `types` does not name. */
  otherType?: ColumnType;
  /** The category columns, whose labels are then not taken for missing values or footers. */
  categories?: readonly { name: string; labels: readonly string[] }[];
}

/** The header is looked for among this many rows. */
const HEAD_ROWS = 150;

/** Collects a file's rows into columns. */
class TableBuilder {
  readonly body: BodyFilter;
  readonly #file: string;
  readonly #options: ReadTableOptions;
  readonly #columns: RawColumn[];
  readonly #unnamed: Set<RawColumn>;
  readonly #withNaLabel: Set<RawColumn>;
  readonly #cells: string[][] | undefined;
  #lines = new Uint32Array(16);
  #length = 0;

  constructor(file: string, head: readonly Row[], options: ReadTableOptions, expected: Expectations) {
    const layout = findLayout(file, head, options.header);
    const taken = new Set(layout.names);
    const names = layout.names.map((name, place) => {
      const standIn = `column ${place + 1}`;
      return name || (taken.has(standIn) ? `${standIn} (unnamed)` : standIn);
    });
    const find = nameFinder(file, names);
    const types = new Map(Object.entries(options.types ?? {}).map(([name, type]) => [find(name), type]));
    const parse = cellParser(options.missing);
    this.#file = file;
    this.#options = options;
    this.#columns = names.map(
      (name, place) => new RawColumn(file, name, types.get(place) ?? expected.otherType, parse),
    );
    this.#unnamed = new Set(this.#columns.filter((_, place) => layout.names[place] === ''));
    const { categories = [] } = expected;
    const withNaLabel = categories.filter(({ labels }) => labels.includes('NA'));
    this.#withNaLabel = new Set(withNaLabel.map(({ name }) => this.#columns[find(name)]!));
    this.#cells = options.keepCells ? [] : undefined;
    const labels = categories.flatMap((column) => column.labels);
    this.body = new BodyFilter(file, layout, options.keepFooter ?? false, labels, (row) => this.#add(row));
    for (const row of layout.body) this.body.push(row);
  }

  #add({ cells, line }: Row): void {
    const columns = this.#columns;
    if ((this.#length + 1) * columns.length > MAX_CELLS) {
      const cure = 'Export fewer rows or columns, or stream them to a DataLoader.';
      throw lineError(this.#file, line, `the table is over the limit of ${counted(MAX_CELLS, 'cell')}. ${cure}`);
    }
    if (this.#length === this.#lines.length) this.#lines = grown(this.#lines);
    this.#lines[this.#length++] = line;
    this.#cells?.push(cells);
    for (let place = 0; place < columns.length; place++) {
      const column = columns[place]!;
      if (column.givenType !== 'ignore') column.push(cells[place] ?? '', line);
    }
  }

  finish(delimiter: string): Table {
    const [file, options, unnamed] = [this.#file, this.#options, this.#unnamed];
    const notes = this.body.finish();
    if (this.#length === 0) throw new Error([`${file} has a header but no rows of data.`, ...notes].join(' '));
    const lines = this.#lines.slice(0, this.#length);
    // A trailing delimiter leaves a column with neither a name nor a value.
    const isReal = this.#columns.map((column, place) => {
      if (!unnamed.has(column) || (column.givenType && column.givenType !== 'ignore')) return true;
      return this.#cells?.some((row) => row[place]) ?? column.counts[Kind.missing] !== column.length;
    });
    const real = this.#columns.filter((_, place) => isReal[place]);
    const columns = finishColumns(real, { options, delimiter, lines, unnamed, withNaLabel: this.#withNaLabel, notes });
    const cells = this.#cells?.map((row) => isReal.flatMap((keep, place) => (keep ? [row[place] ?? ''] : [])));
    return new Table({ file, columns, lines, notes, cells, options });
  }
}

export async function loadTable(path: string | URL, options: ReadTableOptions, expected: Expectations): Promise<Table> {
  checkReadOptions(options);
  const file = path instanceof URL ? pathOf(path) : path;
  const skipped = new Set(options.skipLines);
  const head: Row[] = [];
  let builder: TableBuilder | undefined;
  const delimiter = await readRows(await openSource(file, options.encoding), options, (row) => {
    if (skipped.has(row.line) || row.line < (options.header || 0)) return;
    if (builder) builder.body.push(row);
    else if (head.push(row) === HEAD_ROWS) builder = new TableBuilder(file, head, options, expected);
  });
  return (builder ?? new TableBuilder(file, head, options, expected)).finish(delimiter);
}

/** Reads a CSV or TSV file, gzipped if its name ends in `.gz`, and gives each column a type. */
export function readTable(file: string | URL, options: ReadTableOptions = {}): Promise<Table> {
  return loadTable(file, options, {});
}
