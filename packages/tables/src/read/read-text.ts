import type { Source } from './source.ts';

export function encodingError(file: string, encoding: string, cause?: unknown): Error {
  return new Error(
    `${file} is not ${encoding.toUpperCase()} text. It may be UTF-16 (a spreadsheet's "Unicode Text"), Windows-1252, ` +
      'or gzipped without .gz in its name. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet), or set the option encoding, ' +
      'such as to utf-16le or windows-1252.',
    { cause },
  );
}

/** A file's text in pieces, with every line break as `\n`. */
export async function* readText({ file, chunks }: Source, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      throw encodingError(file, encoding, cause);
    }
  };
  let endedInReturn = false;
  for await (const bytes of chunks) {
    const text = decode(bytes);
    if (text === '') continue;
    yield (endedInReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n');
    endedInReturn = text.endsWith('\r');
  }
  yield decode();
}
