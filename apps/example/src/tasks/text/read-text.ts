import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';

const MAX_MEGABYTES = 100;

/** The same text however an editor saved it: one kind of line end, and accents joined to their letters. */
export const normalizeText = (text: string): string => text.replace(/\r\n?/g, '\n').normalize();

/** The text of a UTF-8 file, without a byte order mark. */
export async function readText(file: string): Promise<string> {
  const stats = await stat(file).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'ENOENT' ? new Error(`There is no file ${file}. Check the path after --file.`) : cause;
  });
  if (!stats.isFile()) throw new Error(`${file} is not a file. Give --file one text file.`);
  if (stats.size > MAX_MEGABYTES * 1e6) {
    throw new Error(`${file} is over the limit of ${MAX_MEGABYTES} MB. Train on a part of it.`);
  }
  const bytes = await readFile(file);
  // UTF-16 and binary data can pass for UTF-8, but no text has zero bytes.
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new Error(`${file} is not UTF-8 text: it may be UTF-16, Latin-1, compressed or binary. Save it as UTF-8.`);
  }
  return normalizeText(new TextDecoder().decode(bytes));
}
