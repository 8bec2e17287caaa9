import { open, type FileHandle } from 'node:fs/promises';
import { endianness } from 'node:os';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { NdArray } from '@x/collections';
import { messageOf } from '../check.ts';
import { parseHeader, type IdxHeader } from './header.ts';

const CHUNK_BYTES = 2 ** 20;
const GZIP_MAGIC = 0x1f8b;

/** The content decides, not the name: browsers unpack a download and leave it called .gz. */
async function contentOf(handle: FileHandle): Promise<AsyncIterable<Buffer>> {
  const { buffer: magic } = await handle.read(Buffer.alloc(2), 0, 2, 0);
  const stream = handle.createReadStream({ start: 0, highWaterMark: CHUNK_BYTES });
  if (magic.readUInt16BE() !== GZIP_MAGIC) return stream;
  return pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

function fromBigEndian(bytes: Buffer<ArrayBuffer>, { ArrayType, shape }: IdxHeader): NdArray {
  const swap = ({ 2: 'swap16', 4: 'swap32', 8: 'swap64' } as const)[ArrayType.BYTES_PER_ELEMENT];
  if (swap && endianness() === 'LE') bytes[swap]();
  return { data: new ArrayType(bytes.buffer), shape };
}

async function decode(chunks: AsyncIterable<Buffer>): Promise<NdArray> {
  let start = Buffer.alloc(0);
  let header: IdxHeader | undefined;
  let bytes = start;
  let filled = 0;
  for await (let chunk of chunks) {
    if (!header) {
      start = Buffer.concat([start, chunk]);
      header = parseHeader(start);
      if (!header) continue;
      bytes = Buffer.from(new ArrayBuffer(header.dataBytes));
      chunk = start.subarray(header.headerBytes);
    }
    if (filled + chunk.length > bytes.length) {
      throw new Error(`it holds more than the ${bytes.length} bytes of its shape [${header.shape.join(', ')}]`);
    }
    filled += chunk.copy(bytes, filled);
  }
  if (!header) throw new Error('it is empty, or cut off inside its header');
  if (filled < bytes.length) throw new Error(`it is cut off after ${filled} of its ${bytes.length} bytes of data`);
  return fromBigEndian(bytes, header);
}

/** Reads a file in IDX, the format of MNIST, plain or gzipped. The array has the file's element type and shape. */
export async function readIdx(file: string | URL): Promise<NdArray> {
  let handle: FileHandle | undefined;
  try {
    handle = await open(file);
    return await decode(await contentOf(handle));
  } catch (cause) {
    const cure = (cause as NodeJS.ErrnoException).syscall ? 'Check the path.' : 'Check the file, or download it again.';
    throw new Error(`Cannot read ${file}: ${messageOf(cause)}. ${cure}`, { cause });
  } finally {
    await handle?.close();
  }
}
