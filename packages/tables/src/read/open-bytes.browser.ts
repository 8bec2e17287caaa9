import { readBytes } from '@x/platform';

const CHUNK_BYTES = 1 << 16;

export const pathOf = (url: URL): string => url.href;

export async function* openBytes(file: string): AsyncIterable<Uint8Array> {
  let bytes = await readBytes(file);
  // The name does not tell: a blob has none, and the browser may have unpacked a .gz file on its way.
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    const unpacked = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream().pipeThrough(new DecompressionStream('gzip'));
    const whole = await new Response(unpacked).arrayBuffer().catch((cause: unknown) => {
      throw Object.assign(new Error('it cannot be unpacked', { cause }), { code: 'Z_DATA_ERROR' });
    });
    bytes = new Uint8Array(whole);
  }
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}
