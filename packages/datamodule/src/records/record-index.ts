// A large file is scanned once, and the place of each record is kept in the user's cache folder. After that, any record
// takes one read, in any process. Gzip and Parquet cannot be read from the middle, so their records are copied there too.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, open, readdir, realpath, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { renameFile } from '@x/platform';
import { describePlace, openSource, parseJson, scanRecords, type RawRecord } from '@x/tables/internal';

/** An entry of the index is three float64 values: the record's offset, its length, and its place. */
export const ENTRY_BYTES = 24;

export interface RecordIndex {
  /** The file with an entry for each record. */
  entries: string;
  /** The file that the entries point into: the original, or its copy. */
  data: string;
  /** Whether the records are values in V8's format, and not JSON. */
  areSerialized: boolean;
}

/** Differs once the file has been written to or replaced. */
export function versionOf(file: string): string {
  const { size, mtimeMs, ino } = statSync(file);
  return `${size} ${mtimeMs} ${ino}`;
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 24);

async function writeIndex(file: string, entriesFile: string, copyFile: string | undefined): Promise<void> {
  const entries = await open(entriesFile, 'wx');
  const copy = copyFile === undefined ? undefined : await open(copyFile, 'wx');
  let copied = 0;
  let last: RawRecord | undefined;
  const check = (record: RawRecord | undefined): unknown =>
    record && 'bytes' in record && parseJson(record.bytes, () => describePlace(file, record.place));
  try {
    for await (const records of scanRecords(await openSource(file))) {
      if (!last) check(records[0]);
      last = records.at(-1) ?? last;
      const parts = records.map((record) => ('row' in record ? serialize(record.row) : record.bytes));
      const table = new Float64Array(3 * records.length);
      records.forEach((record, row) => {
        table.set([copy || 'row' in record ? copied : record.offset, parts[row]!.length, record.place], 3 * row);
        copied += parts[row]!.length;
      });
      await Promise.all([entries.appendFile(new Uint8Array(table.buffer)), copy?.appendFile(Buffer.concat(parts))]);
    }
    check(last);
    await Promise.all([entries.sync(), copy?.sync()]);
  } finally {
    await Promise.all([entries.close(), copy?.close()]);
  }
}

/** The index of this version of `file`, which is made if there is none. Those of other versions are deleted. */
export async function indexOf(file: string, version: string): Promise<RecordIndex> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'x-train', 'records');
  const folder = join(cache, digest(await realpath(file)));
  const { format, chunks } = await openSource(file);
  await chunks.next();
  await chunks.return(undefined);
  const areSerialized = format === 'parquet';
  const name = digest(`${version} ${areSerialized ? process.versions.v8 : ''}`);
  const entries = join(folder, `${name}.index`);
  const copy = areSerialized || /\.gz$/i.test(file) ? join(folder, `${name}.records`) : undefined;
  const index = { entries, data: copy ?? file, areSerialized };
  if (existsSync(entries) && existsSync(index.data)) return index;

  // Several ranks may do this at once. Each writes the same bytes under a name of its own.
  const draft = `.${randomUUID()}.partial`;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeIndex(file, entries + draft, copy && copy + draft);
    if (copy) await renameFile(copy + draft, copy);
    await renameFile(entries + draft, entries);
    const outdated = (await readdir(folder)).filter((other) => !other.startsWith(name));
    await Promise.all(outdated.map((other) => rm(join(folder, other), { force: true })));
    return index;
  } catch (cause) {
    await Promise.allSettled([rm(entries + draft), copy && rm(copy + draft)]);
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    const cure = 'Set XDG_CACHE_HOME to a folder that has room and can be written.';
    throw new Error(`Cannot keep the index of ${file} in ${cache} (${(cause as Error).message}). ${cure}`, { cause });
  }
}
