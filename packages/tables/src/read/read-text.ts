import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 1 << 16;

export function encodingError(file: string, encoding: string, cause?: unknown): Error {
  return new Error(
    `${file} is not ${encoding.toUpperCase()} text. It may be UTF-16 (a spreadsheet's "Unicode Text"), Windows-1252, ` +
      'a workbook, or gzipped without .gz in its name. Save it as "CSV UTF-8", or set the option encoding, ' +
      'such as to utf-16le or windows-1252.',
    { cause },
  );
}

function openBytes(file: string): Readable {
  const bytes = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  // An error in either stream reaches whoever iterates the last one.
  return /\.gz$/i.test(file) ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : bytes;
}

/** A file's text in pieces, with every line break as `\n`. */
export async function* readText(file: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let endedInReturn = false;
  try {
    for await (const bytes of openBytes(file)) {
      const text = decoder.decode(bytes, { stream: true });
      if (text === '') continue;
      yield (endedInReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n');
      endedInReturn = text.endsWith('\r');
    }
    yield decoder.decode();
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw encodingError(file, encoding, cause);
    const cure = code?.startsWith('Z_') ? 'It is damaged, cut short or not gzipped.' : 'Give the path of a CSV file.';
    throw new Error(`Cannot read ${file} (${message}). ${cure}`, { cause });
  }
}
