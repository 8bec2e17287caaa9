import { crc32 } from 'node:zlib';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const [GREY, PALETTE] = [0, 3];
const END_OF_HEADER = 33;

/** The file is whole, but its pixels are not labels. */
export class NoMaskError extends Error {}

function chunk(type: string, data: Uint8Array): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/**
 * The decoder gives only colours. So this gives a PNG file with the same pixels, and a palette in which index i is the
 * grey i. Grey levels are stored as indices are, and are read as such.
 */
export function labelsAsGrey(png: Buffer): Buffer {
  if (!png.subarray(0, SIGNATURE.length).equals(SIGNATURE)) throw new NoMaskError('it is no PNG file');
  const header = Buffer.from(png.subarray(16, END_OF_HEADER - 4));
  const [depth, kind] = [header.readUInt8(8), header.readUInt8(9)];
  if (kind !== GREY && kind !== PALETTE) throw new NoMaskError('it has several channels');
  if (depth > 8) throw new NoMaskError(`it has ${depth} bits a pixel`);
  header[9] = PALETTE;
  const palette = Uint8Array.from({ length: 3 * 2 ** depth }, (_, at) => Math.floor(at / 3));
  const parts: Uint8Array[] = [SIGNATURE, chunk('IHDR', header), chunk('PLTE', palette)];
  for (let at = END_OF_HEADER; at + 8 <= png.length;) {
    const end = at + 12 + png.readUInt32BE(at);
    if (['IDAT', 'eXIf', 'IEND'].includes(png.toString('latin1', at + 4, at + 8))) parts.push(png.subarray(at, end));
    at = end;
  }
  return Buffer.concat(parts);
}
