import { describe, expect, test } from 'vitest';
import { TableEncoder, type Table, type TableEncoderState } from '../src/index.ts';
import { fileOf, linesOf, read } from './files.ts';

const FLATS = 'size,city,price\n10,Oslo,100\n30,Bern,300\n,,200\n1020,Rome,900\n';
const TRAINING = { target: 'price', rows: [0, 1, 2] };
const fitFlats = async (): Promise<TableEncoder> => TableEncoder.fit(await read(FLATS), TRAINING);

function rowsOf(encoder: TableEncoder, table: Table): number[][] {
  return Array.from(table.lines, (_, row) => [...encoder.encode(table, [row]).data]);
}

describe('TableEncoder', () => {
  test('fits scaling and categories on the training rows only', async () => {
    const table = await read(FLATS);
    const encoder = TableEncoder.fit(table, TRAINING);
    expect(encoder.featureNames).toEqual(['city=Bern', 'city=Oslo', 'city missing', 'size', 'size missing']);
    expect(rowsOf(encoder, table)).toEqual([
      [0, 1, 0, -1, 0],
      [1, 0, 0, 1, 0],
      [0, 0, 1, 0, 1],
      [0, 0, 0, 100, 0],
    ]);
    expect(encoder.encode(table).shape).toEqual([4, encoder.numFeatures]);
  });

  test('scales a regression target, and gives it back in its own units', async () => {
    const table = await read(FLATS);
    const encoder = TableEncoder.fit(table, { target: 'price', rows: [0, 1] });
    expect(encoder.dataset(table).getBatch([3, 0]).y).toEqual({ data: Float32Array.of(7, -1), shape: [2, 1] });
    expect([encoder.unscale(7), encoder.targetStd]).toEqual([900, 100]);
  });

  test('never gives NaN, and keeps small differences between large numbers', async () => {
    const table = await read('big,late,same,y\n1000000000001,,0.1,a\n1000000000003,NA,0.1,b\n,5,0.1,a\n');
    expect(rowsOf(TableEncoder.fit(table, { target: 'y', rows: [0, 1] }), table)).toEqual([
      [-1, 0, 1, 0],
      [1, 0, 1, 0],
      [0, 5, 0, 0],
    ]);
  });

  test('refuses a number that would become infinite', async () => {
    const table = await read('x,y\n1,a\n2,b\n1e200,a\n');
    expect(() => TableEncoder.fit(table, { target: 'y' })).toThrow(/"x" .* too large to scale/);
    expect(() => TableEncoder.fit(table, { target: 'y', rows: [0, 1] }).encode(table)).toThrow(/line 4: 1e\+200/);
  });

  test('after a trip through JSON, encodes new rows in any order of columns, without the target', async () => {
    const encoder = new TableEncoder(JSON.parse(JSON.stringify((await fitFlats()).stateDict())));
    const fresh = await encoder.read(fileOf('Note;CITY;Size \nx;oslo;25,0\n1;Paris;\n'));
    expect(rowsOf(encoder, fresh)).toEqual([
      [0, 1, 0, 0.5, 0],
      [0, 0, 0, 0, 1],
    ]);
    expect(encoder.unknowns(fresh)).toEqual([
      'Column "city" has a category not seen in training ("Paris") in 1 row, first on line 3.',
      'Column "size" has no value in 1 row, first on line 3.',
    ]);
    await expect(encoder.read(fileOf('city\nOslo\n'))).rejects.toThrow(/no column "size". Its columns are: "city"/);
    await expect(encoder.read(fileOf('city,size\nOslo,big\n'))).rejects.toThrow(/line 2: "big"/);
  });

  test('one new row is read as the training table was, whatever it looks like alone', async () => {
    const table = await read('code,depth,y\n00501,1,a\n10001,3,b\n10001,-999,b\n', { missing: ['-999'] });
    const encoder = TableEncoder.fit(table, { target: 'y' });
    expect(rowsOf(encoder, await encoder.read(fileOf('code,depth\n10001,-999\n')))).toEqual([[0, 1, 0, 1]]);

    const regions = TableEncoder.fit(await read('region,y\nEU,a\nNA,b\n'), { target: 'y' });
    expect(rowsOf(regions, await regions.read(fileOf('region\nNA\n')))).toEqual([[0, 1]]);

    const grades = TableEncoder.fit(await read('grade,n,y\nAverage,1,a\nGood,3,b\n'), { target: 'y' });
    expect(rowsOf(grades, await grades.read(fileOf('grade,n\nAverage,3\n')))).toEqual([[1, 0, 1]]);
  });

  test('refuses new rows in another unit', async () => {
    const encoder = TableEncoder.fit(await read('mass,fat,y\n1 kg,5%,a\n3 kg,7%,b\n'), { target: 'y' });
    const encode = async (row: string) => rowsOf(encoder, await encoder.read(fileOf(`mass,fat\n${row}\n`)));
    expect(await encode('3,5%')).toEqual([[-1, 1]]);
    await expect(encode('3 lb,5%')).rejects.toThrow(/"mass" .* is in lb, but was fitted in kg/);
    await expect(encode('3 kg,0.05')).rejects.toThrow(/"fat" .* without a unit, but was fitted in %/);
  });

  test('datasets follow a loaded state, and a wrong state changes nothing', async () => {
    const table = await read(FLATS);
    const encoder = TableEncoder.fit(table, { target: 'price' });
    const dataset = encoder.dataset(table);
    const saved = (await fitFlats()).stateDict();
    encoder.loadStateDict(saved);
    expect([...dataset.get(0).x.data]).toEqual([0, 1, 0, -1, 0]);

    const other = TableEncoder.fit(table, { target: 'city' }).stateDict();
    expect(() => encoder.loadStateDict(other)).toThrow(/classification of 'city', not the regression of 'price'/);
    expect(() => encoder.loadStateDict({} as TableEncoderState)).toThrow(/not a TableEncoder's state/);
    expect(encoder.stateDict()).toEqual(saved);
  });

  test('a dataset refuses a target that is missing or of an unknown class, with its line', async () => {
    const encoder = TableEncoder.fit(await read('x,y\n1,a\n2,b\n'), { target: 'y' });
    const table = await read('x,y\n1,B\n2,c\n3,\n');
    expect(encoder.dataset(table, [0]).get(0).y).toEqual({ data: Int32Array.of(1), shape: [] });
    expect(() => encoder.dataset(table, [1])).toThrow(/line 3: the target "y" is "c", but the classes are "a", "b"/);
    expect(() => encoder.dataset(table, [2])).toThrow(/line 4: the target "y" is missing/);
    expect(() => encoder.dataset(table, [3])).toThrow(/no row 3 in 3 rows/);
  });

  test('the limit on the width of an encoded row', async () => {
    const names = [...'abcdefghijk'];
    const text = linesOf(`${names},y`, 9100, (i) => `${`v${i},`.repeat(names.length)}${i % 2}`);
    const table = await read(text, { types: Object.fromEntries(names.map((name) => [name, 'category'])) });
    expect(() => TableEncoder.fit(table, { target: 'y' })).toThrow(/100,100 numbers, over the limit of 100,000/);
  });
});
