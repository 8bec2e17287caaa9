import { openFile, type OpenFile } from '@x/platform';
import type { AsyncBuffer } from 'hyparquet';
import { MAX_CELLS } from '../limits.ts';
import { counted } from '../wording.ts';

/** The rows of one row group, which is the least that Parquet decodes at once. */
export interface RowGroup {
  rows: Record<string, unknown>[];
  /** The columns of the type float32. */
  singles: readonly string[];
}

function bufferOf(handle: OpenFile): AsyncBuffer {
  return {
    byteLength: handle.size,
    async slice(start, end = handle.size) {
      if (start < 0 || end > handle.size) throw new RangeError('it points past its own end');
      const bytes = new Uint8Array(end - start);
      await handle.read(bytes, start);
      return bytes.buffer;
    },
  };
}

/** As JSON would give it: 64-bit integers become numbers, or strings if they are too long for that. */
function withoutBigInts(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(withoutBigInts);
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (value instanceof Date || ArrayBuffer.isView(value)) return value;
  const fields = value as Record<string, unknown>;
  for (const name of Object.keys(fields)) fields[name] = withoutBigInts(fields[name]);
  return fields;
}

export async function* readParquet(file: string): AsyncGenerator<RowGroup> {
  const [parquet, { compressors }] = await Promise.all([import('hyparquet'), import('hyparquet-compressors')]);
  const handle = await openFile(file);
  const buffer = bufferOf(handle);
  const damaged = (place: string) => (cause: Error) => {
    const problem = `it is cut short, damaged or not Parquet (${cause.message}). Fetch it or save it again.`;
    throw new Error(`${file}, ${place}: ${problem}`, { cause });
  };
  try {
    const metadata = await parquet.parquetMetadataAsync(buffer).catch(damaged('at its end'));
    const columns = parquet.parquetSchema(metadata).children.map(({ element }) => element);
    const singles = columns.filter(({ type }) => type === 'FLOAT').map(({ name }) => name);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const place = `rows ${rowStart + 1} to ${rowEnd}`;
      if ((rowEnd - rowStart) * columns.length > MAX_CELLS) {
        const limit = counted(MAX_CELLS, 'cell');
        throw new RangeError(`${file}, ${place}: the row group is over the limit of ${limit}. Save smaller ones.`);
      }
      if (rowEnd === rowStart) continue;
      // Without utf8: false, the bytes of a picture would be decoded as text.
      const options = { file: buffer, metadata, compressors, rowStart, rowEnd, utf8: false };
      const rows = await parquet.parquetReadObjects(options).catch(damaged(place));
      rows.forEach(withoutBigInts);
      yield { rows, singles };
      rowStart = rowEnd;
    }
  } finally {
    await handle.close();
  }
}
