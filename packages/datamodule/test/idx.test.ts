import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { readIdx } from '../src/idx/index.ts';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');

function read(bytes, name = 'data.gz') {
  const file = join(scratchDir(), name);
  writeFileSync(file, bytes);
  return readIdx(file);
}

test.each([
  ['00000802 00000002 00000001 01ff', Uint8Array.of(1, 255), [2, 1]],
  ['00000901 00000001 ff', Int8Array.of(-1), [1]],
  ['00000b01 00000002 0102 fffe', Int16Array.of(258, -2), [2]],
  ['00000c01 00000001 00010000', Int32Array.of(65536), [1]],
  ['00000d01 00000001 3fc00000', Float32Array.of(1.5), [1]],
  ['00000e01 00000001 c004000000000000', Float64Array.of(-2.5), [1]],
  ['00000802 00000000 00000005', new Uint8Array(), [0, 5]],
])('reads %s, plain or gzipped, whatever its name', async (text, data, shape) => {
  expect(await read(hex(text))).toEqual({ data, shape });
  expect(await read(gzipSync(hex(text)), 'data')).toEqual({ data, shape });
});

test('reads a file of many chunks', async () => {
  const values = Buffer.alloc(3 * 2 ** 20, 'abcdefg');
  const { data } = await read(gzipSync(Buffer.concat([hex('00000801 00300000'), values])));
  expect(values.equals(data)).toBe(true);
});

test.each([
  ['empty', Buffer.alloc(0), /data.gz: it is empty/],
  ['a web page', Buffer.from('<html></html>'), /not an IDX file/],
  ['cut off in the header', hex('00000803 00000001'), /inside its header/],
  ['cut off', hex('00000801 00000003 01'), /cut off after 1 of its 3 bytes/],
  ['a cut-off archive', gzipSync(hex('00000801 00000001 01')).subarray(0, -6), /unexpected end.*download it again/],
  ['too long', gzipSync(Buffer.concat([hex('00000801 00000001'), Buffer.alloc(5e6)])), /more than the 1 bytes/],
  ['absurdly large', hex('00000802 ffffffff ffffffff'), /limit of 4 GiB/],
])('names a file that is %s', async (_, bytes, message) => {
  await expect(read(bytes)).rejects.toThrow(message);
});

test('names a path that is no file', async () => {
  await expect(readIdx(join(scratchDir(), 'none'))).rejects.toThrow(/none: ENOENT.*Check the path/);
  await expect(readIdx(scratchDir())).rejects.toThrow(/EISDIR.*Check the path/);
});
