import { openBytes } from '#platform/read/open-bytes';

export function encodingError(file: string, encoding: string, cause?: unknown): Error {
  return new Error(
    `${file} is not ${encoding.toUpperCase()} text. It may be UTF-16 (a spreadsheet's "Unicode Text"), Windows-1252, ` +
      'a workbook, or gzipped without .gz in its name. Save it as "CSV UTF-8", or set the option encoding, ' +
      'such as to utf-16le or windows-1252.',
    { cause },
  );
}

/** A file's text in pieces, with every line break as `\n`. */
export async function* readText(file: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let isDecoding = false;
  const decode = (bytes?: Uint8Array): string => {
    isDecoding = true;
    const text = decoder.decode(bytes, { stream: bytes !== undefined });
    isDecoding = false;
    return text;
  };
  let endedInReturn = false;
  try {
    for await (const bytes of openBytes(file)) {
      const text = decode(bytes);
      if (text === '') continue;
      yield (endedInReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n');
      endedInReturn = text.endsWith('\r');
    }
    yield decode();
  } catch (cause) {
    if (isDecoding) throw encodingError(file, encoding, cause);
    const { code, message } = cause as NodeJS.ErrnoException;
    const cure = String(code).startsWith('Z_')
      ? 'It is damaged, cut short or not gzipped.'
      : 'Give the path of a CSV file.';
    throw new Error(`Cannot read ${file} (${message}). ${cure}`, { cause });
  }
}
