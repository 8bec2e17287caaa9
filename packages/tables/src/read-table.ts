import { pathOf } from '#platform/read/open-bytes';
import type { Expectations } from './columns/column-set.ts';
import { checkOptionsFit, checkReadOptions, type ReadTableOptions } from './options.ts';
import { openSource } from './read/source.ts';
import { tableOfRows } from './read/table-of-rows.ts';
import { listShards } from './records/list-shards.ts';
import { tableOfRecords } from './records/table-of-records.ts';
import type { Table } from './table.ts';

export async function loadTable(path: string | URL, options: ReadTableOptions, expected: Expectations): Promise<Table> {
  checkReadOptions(options);
  const name = path instanceof URL ? pathOf(path) : path;
  const [first, ...others] = await listShards(name, options.split);
  const source = await openSource(first!, options.encoding);
  checkOptionsFit(name, source.format, options);
  if (source.format === 'delimited' || source.format === 'xlsx') return tableOfRows(source, options, expected);
  return tableOfRecords(name, [source, ...others], options, expected);
}

/**
 * Reads CSV, TSV, JSON Lines, a JSON array of records, Parquet or .xlsx, or a folder of JSON or Parquet shards, and gives
 * each column a type. Text is gzipped if its name ends in `.gz`.
 */
export function readTable(file: string | URL, options: ReadTableOptions = {}): Promise<Table> {
  return loadTable(file, options, {});
}
