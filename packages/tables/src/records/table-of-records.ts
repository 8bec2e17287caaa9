import { ColumnSet, type Expectations } from '../columns/column-set.ts';
import { isNested, shortestDecimal, textOf } from '../columns/typed-value.ts';
import { cleanName, foldName } from '../fold.ts';
import { MAX_COLUMNS } from '../limits.ts';
import type { ReadTableOptions } from '../options.ts';
import { openSource, type Source } from '../read/source.ts';
import type { Table } from '../table.ts';
import { quote } from '../wording.ts';
import { parseJson } from './parse-json.ts';
import { describePlace, scanRecords, type RawRecord } from './scan-records.ts';

type Fields = Record<string, unknown>;

/** Columns are first taken from this many records. A field that only a later one has makes the reader start again. */
const HEAD_RECORDS = 1000;
/** What pandas names a table's index in Parquet. In CSV it has no name. */
const PANDAS_INDEX = /^__index_level_\d+__$/;
const AS_RECORDS =
  'A table is a list of records, such as [{"a": 1}, {"a": 2}]. In pandas, pass orient="records" to to_json.';

function fieldsOf(file: string, record: RawRecord): Fields {
  if ('row' in record) {
    const { row, singles } = record;
    for (const name of singles) if (typeof row[name] === 'number') row[name] = shortestDecimal(row[name]);
    return row;
  }
  const place = (): string => describePlace(file, record.place);
  const value = parseJson(record.bytes, place);
  if (Array.isArray(value)) throw new Error(`${place()}: the record is a list, without names. ${AS_RECORDS}`);
  return value as Fields;
}

/** Parquet files with other columns are other tables, and not shards of one. */
function checkSameColumns(file: string, own: readonly string[], first: readonly string[]): void {
  const [ownSet, firstSet] = [new Set(own), new Set(first)];
  const odd = own.find((name) => !firstSet.has(name)) ?? first.find((name) => !ownSet.has(name));
  if (odd === undefined) return;
  throw new Error(
    `${file} differs from the first file of its folder in the column ${quote(odd)}. Give one file's path.`,
  );
}

/** The column of each field. Spellings such as `Age` and `age` share one, unless a record has both. */
class FieldNames {
  readonly header: string[] = [];
  readonly #places = new Map<string, number>();
  readonly #folded = new Map<string, { name: string; place: number }>();

  has(foldedName: string): boolean {
    return this.#folded.has(foldedName);
  }

  /** The record's values, by column. */
  valuesOf(fields: Fields): unknown[] {
    const values: unknown[] = [];
    for (const name of Object.keys(fields)) {
      let place = this.#places.get(name) ?? this.#add(name, fields);
      if (place in values) this.#places.set(name, (place = this.header.push(cleanName(name)) - 1));
      values[place] = fields[name];
    }
    return values;
  }

  #add(name: string, fields: Fields): number {
    const similar = this.#folded.get(foldName(name));
    const isAlias = similar !== undefined && !Object.hasOwn(fields, similar.name);
    const place = isAlias ? similar.place : this.header.push(PANDAS_INDEX.test(name) ? '' : cleanName(name)) - 1;
    if (!similar) this.#folded.set(foldName(name), { name, place });
    this.#places.set(name, place);
    return place;
  }
}

/** Reads JSON or Parquet, from one file that is open or from several shards. Where lines do not count rows, rows do. */
export async function tableOfRecords(
  path: string,
  shards: readonly (Source | string)[],
  options: ReadTableOptions,
  expected: Expectations,
  names = new FieldNames(),
): Promise<Table> {
  const skipped = new Set(options.skipLines);
  const wanted = Object.keys(options.types ?? {}).map(foldName);
  const head: { values: unknown[]; line: number }[] = [];
  let columns: ColumnSet | undefined;
  let [count, width] = [0, 0];
  const add = ({ values, line }: (typeof head)[number]): void =>
    columns!.add({ cells: Array.from(values, textOf), values, line });
  const begin = (): ColumnSet => {
    [columns, width] = [new ColumnSet(path, names.header, options, expected), names.header.length];
    head.forEach(add);
    return columns;
  };

  let firstFields: string[] | undefined;
  for (const shard of shards) {
    const source = typeof shard === 'string' ? await openSource(shard, options.encoding) : shard;
    for await (const records of scanRecords(source, options.encoding)) {
      if (records[0] && 'row' in records[0]) {
        const fields = Object.keys(records[0].row);
        checkSameColumns(source.file, fields, (firstFields ??= fields));
      }
      for (const record of records) {
        count++;
        const line = shards.length > 1 ? count : Math.abs(record.place);
        if (skipped.has(line)) continue;
        const row = { values: names.valuesOf(fieldsOf(source.file, record)), line };
        if (!columns) head.push(row);
        else if (names.header.length === width) add(row);
        const isDue = !columns && head.length >= HEAD_RECORDS && wanted.every((name) => names.has(name));
        if (isDue || names.header.length > MAX_COLUMNS) begin();
      }
    }
  }
  if (head.length === 0 || names.header.length === 0) throw new Error(`${path} has no records. ${AS_RECORDS}`);
  if (count === 1 && head[0]!.values.some(isNested) && !expected.otherType) {
    throw new Error(`${path} is a single object with lists or records in it. ${AS_RECORDS}`);
  }
  if (columns && names.header.length > width) {
    const files = shards.map((shard) => (typeof shard === 'string' ? shard : shard.file));
    return tableOfRecords(path, files, options, expected, names);
  }
  return (columns ?? begin()).finish([], { mayHaveFooter: false });
}
