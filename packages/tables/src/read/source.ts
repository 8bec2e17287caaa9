import { isFolder } from '@x/platform';
import { openBytes } from '#platform/read/open-bytes';
import type { Format } from '../options.ts';

/** A file whose first bytes have been looked at. `chunks` has all of them, so that a pipe is read only once. */
export interface Source {
  file: string;
  format: Format;
  chunks: AsyncGenerator<Uint8Array>;
}

const NUMPY = 'holds NumPy arrays, not a table. Open it with readNpy or readNpz, and give the arrays to inMemory.';

/** How files begin that are not read here, in Latin-1. */
const REFUSED: [start: RegExp, problem: string][] = [
  [/^\x93NUMPY|^PK[^]{28}[^/]{1,200}\.npy/, NUMPY],
  [/^\xD0\xCF.\xE0\xA1/, 'is an old .xls workbook, or one with a password. Save it as .xlsx without a password.'],
  [/^ARROW1|^\xFF{4}/, "is an Arrow or Feather file. Save it as Parquet, as with Python's to_parquet."],
  [/^\x80[^ -~]/, "is a pickle, which only Python can read. Save it as Parquet, as with Python's to_parquet."],
  [/^SQLite format 3/, 'is an SQLite database. Export the table as CSV.'],
  [/^version https:\S+git-lfs/, 'is only a pointer to a file in Git LFS. Run "git lfs pull".'],
];

async function* explainingErrors(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* openBytes(file);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const cure = String(code).startsWith('Z_') ? 'It is damaged, cut short or not gzipped.' : 'Check the path.';
    throw new Error(`Cannot read ${file} (${message}). ${cure}`, { cause });
  }
}

function formatOf(file: string, head: Uint8Array, encoding: string): Format {
  const start = String.fromCharCode(...head.subarray(0, 256));
  const refusal = REFUSED.find(([pattern]) => pattern.test(start));
  if (refusal) throw new Error(`${file} ${refusal[1]}`);
  if (/^PAR1[^ -~]/.test(start) || /\.parquet$/i.test(file)) return 'parquet';
  if (start.startsWith('PK\x03\x04')) return 'xlsx';
  const text = new TextDecoder(encoding).decode(head.subarray(0, 4096));
  // Records below a title count too, so that the title is refused and they are not split at their commas.
  const hasRecords = /^\s*(?:\[\s*)?\{\s*["'}]|^\s*\[\s*\[|\n\{ ?"[^"\n]*" ?:.*\}\r?\n\{/.test(text);
  const isJson = hasRecords || /\.(?:jsonl?|ndjson)(?:\.gz)?$/i.test(file);
  return isJson ? 'json' : 'delimited';
}

/** Opens a file, and tells its format by its content. */
export async function openSource(file: string, encoding = 'utf-8'): Promise<Source> {
  const rest = explainingErrors(file);
  const { value: head = new Uint8Array(0) } = (await rest.next()) as { value?: Uint8Array };
  async function* all(): AsyncGenerator<Uint8Array> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  try {
    const format = formatOf(file, head, encoding);
    // These two are read by position.
    if (format === 'parquet' || format === 'xlsx') await rest.return(undefined);
    return { file, format, chunks: all() };
  } catch (error) {
    await rest.return(undefined);
    throw error;
  }
}

/** A path that is not there counts as a file, so that opening it says so. */
export const isFolderOfShards = (path: string): Promise<boolean> => isFolder(path).catch(() => false);
