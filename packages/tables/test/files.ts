import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { readTable, type ReadTableOptions, type Table } from '../src/index.ts';

export function fileOf(content: string | Uint8Array, name = 'data.csv'): string {
  const file = join(scratchDir(), name);
  writeFileSync(file, content);
  return file;
}

export const read = (content: string | Uint8Array, options?: ReadTableOptions): Promise<Table> =>
  readTable(fileOf(content), options);

/** A header, and a line for each index. */
export const linesOf = (header: string, count: number, line: (i: number) => string): string =>
  [header, ...Array.from({ length: count }, (_, i) => line(i)), ''].join('\n');

/** The values of the columns that are not left out, with null for the missing. */
export function valuesOf(table: Table): Record<string, (number | string | null)[]> {
  const entries = table.columns.flatMap(({ name, type }): [string, (number | string | null)[]][] => {
    if (type === 'ignore') return [];
    if (type === 'number') return [[name, Array.from(table.numbers(name), (v) => (Number.isNaN(v) ? null : v))]];
    const { labels, codes } = table.categories(name);
    return [[name, Array.from(codes, (code) => labels[code] ?? null)]];
  });
  return Object.fromEntries(entries);
}
