import { expect, test } from 'vitest';
import { linesOf, read, valuesOf } from './files.ts';

const SIZES = { size: [0.5, 12.25, 3], rooms: [18, 0, 7.5] };

test.each([
  ['right-aligned', ' size  rooms\n  0.5  18.00\n12.25   0.00\n    3   7.50'],
  ['left-aligned, with trailing blanks', 'size   rooms \r\n0.5    18    \r\n12.25  0     \r\n3      7.5   \r\n'],
  ['single spaces', 'size rooms\n0.5 18\n12.25 0\n3 7.5\n'],
  ['no-break spaces', ' size  rooms\n  0.5  18\n12.25   0\n    3   7.5\n'.replaceAll(' ', '\u00a0')],
  ['an even gap', 'size  rooms\n0.5  18\n12.25  0\n3  7.5\n'],
  ['decimal commas', 'size   rooms\n 0,5   18,0\n12,25   0,0\n 3,0    7,5\n'],
  ['a title, a rule and an empty line', 'Flats\n\nsize   rooms\n----   -----\n 0.5    18\n12.25    0\n 3       7.5\n'],
])('reads columns that are separated by blanks: %s', async (_, text) => {
  for (const options of [{}, { delimiter: ' ' }]) expect(valuesOf(await read(text, options))).toEqual(SIZES);
});

test('takes a tab for one more blank, and keeps the blanks inside quotes', async () => {
  const text = '18.0   8   ?\t"big  one"\n 9.5  12  130\t"a ""b"", c"\n';
  const table = await read(text, { header: false, keepCells: true });
  expect([table.cells(0), table.cells(1)]).toEqual([
    ['18.0', '8', '?', 'big  one'],
    ['9.5', '12', '130', 'a "b", c'],
  ]);
});

test('reads a file of many pieces, and names the line of a row with a gap', async () => {
  const text = linesOf('x y', 9000, (i) => `${String(i * 3).padStart(9)}   ${i % 2 ? '"a  b"' : 'c'}  `);
  const table = await read(text, { keepCells: true });
  expect([...table.lines.keys()].every((i) => `${table.cells(i)}` === `${i * 3},${i % 2 ? 'a  b' : 'c'}`)).toBe(true);
  expect(table.length).toBe(9000);
  await expect(read('a  b  c\n1  2  3\n4     6\n7  8  9\n')).rejects.toThrow(/line 3: .* has 2 cells/);
});

test('with single spaces as the delimiter, two in a row are still an empty cell', async () => {
  expect(valuesOf(await read('a b c\n1 2 3\n4  6\n', { delimiter: ' ' })).b).toEqual([2, null]);
});

test.each([
  ['city\nNew York\nSan Jose\n', ['city']],
  ['home town\nNew York\nSan Jose\n', ['home town']],
  ['address\n12 Main St\n34 Oak Ave\n', ['address']],
  ['column 1\n97.5\n', ['column 1']],
  ['total\n1 234\n12 345\n', ['total']],
  ['name\tbox\na\t1 2 3 4\nb\t5 6 7 8\n', ['name', 'box']],
  ['day of birth\tthe mass\nJan 5 2020\t1 234\nJan 6 2020\t2 345\n', ['day of birth', 'the mass']],
  ['full name\tage\nAnn Lee\t31\nBo Berg\t42\n', ['full name', 'age']],
  ['a,   b\n1,   2\n3,   4\n', ['a', 'b']],
  ['a  |  b\n1  |  2\n3  |  4\n', ['a', 'b']],
])('blanks separate nothing in %j', async (text, names) => {
  expect((await read(text)).columns.map(({ name }) => name)).toEqual(names);
});
