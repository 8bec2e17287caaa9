import { encodingError, readText } from '../read/read-text.ts';
import type { Source } from '../read/source.ts';
import { readParquet } from './read-parquet.ts';
import { splitJson } from './split-json.ts';

/** A record of a JSON file, which is still text, or a row of a Parquet file. */
export type RawRecord = { place: number } & (
  { bytes: Uint8Array; offset: number } | { row: Record<string, unknown>; singles: readonly string[] }
);

async function* inUtf8(source: Source, encoding: string | undefined): AsyncGenerator<Uint8Array> {
  if (encoding !== undefined) {
    for await (const text of readText(source, encoding)) yield new TextEncoder().encode(text);
    return;
  }
  let isFirst = true;
  for await (const chunk of source.chunks) {
    if (isFirst && chunk.subarray(0, 4).includes(0)) throw encodingError(source.file, 'utf-8');
    isFirst = false;
    yield chunk;
  }
}

/**
 * A file's records, some at a time. A record's `place` is its line. Where lines do not tell records apart, it is the
 * record's number, negated.
 */
export async function* scanRecords(source: Source, encoding?: string): AsyncGenerator<RawRecord[]> {
  const { file, format } = source;
  let count = 0;
  if (format === 'parquet') {
    for await (const { rows, singles } of readParquet(file))
      yield rows.map((row) => ({ row, singles, place: -++count }));
  } else if (format === 'json') {
    let lastLine = 0;
    for await (const spans of splitJson(file, inUtf8(source, encoding))) {
      yield spans.map(({ bytes, offset, line }) => {
        count++;
        const place = line === lastLine ? -count : line;
        lastLine = line;
        return { bytes, offset, place };
      });
    }
  } else {
    await source.chunks.next();
    await source.chunks.return(undefined);
    throw new Error(`${file} is not JSON Lines, a JSON array or Parquet. Read CSV files and workbooks with readTable.`);
  }
}

export const describePlace = (file: string, place: number): string =>
  `${file}, ${place > 0 ? 'line' : 'record'} ${Math.abs(place)}`;
