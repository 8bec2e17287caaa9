import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { readImage } from '../src/images/index.ts';
import { DataLoader, readNpy, readNpz } from '../src/index.ts';
import { readRecords, readTable, splitTable } from '../src/table/index.ts';
import { runPython } from './python.ts';
import { collect, range } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'files-'));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (name) => join(folder, name);
const arrays = await runPython('files.py', folder);

function changed(name, change) {
  writeFileSync(at(`changed-${name}`), change(readFileSync(at(name))));
  return at(`changed-${name}`);
}
const cut = (name) => changed(name, (bytes) => bytes.subarray(0, -20));

describe('a table that pandas saved', async () => {
  const batchesOf = async (name, options?) => {
    const { train, encoder } = splitTable(await readTable(at(name), options), { target: 'rent' });
    return { names: encoder.featureNames, batches: [...new DataLoader(train)] };
  };
  const csv = await batchesOf('table.csv');

  test.each([
    ...['snappy', 'zstd', 'gzip'].map((compression) => [`${compression}.parquet`]),
    ...['table.jsonl', 'table.jsonl.gz', 'table.json', 'indented.json', 'table.xlsx', 'titled.xlsx'].map((name) => [
      name,
    ]),
    ['hub', { split: 'train' }],
  ])('gives the batches of its CSV file as %s', async (name, options?) => {
    expect(csv.names).toEqual(
      expect.arrayContaining(['built year sin', 'listed_at day cos', 'zip=00501', 'lift=True']),
    );
    expect(await batchesOf(name, options)).toEqual(csv);
  });

  test('has its other sheets named', async () => {
    expect((await readTable(at('titled.xlsx'))).describe()).toContain('and not "Read me"');
    expect([...(await readTable(at('titled.xlsx'), { sheet: 'read me' })).numbers('rows')]).toEqual([120]);
    await expect(readTable(at('titled.xlsx'), { sheet: 'x' })).rejects.toThrow('sheets are: "Read me", "Flats"');
  });

  test.each([
    [() => at('columns.json'), /orient="records"/],
    [() => at('hub'), /splits "test", "train"/],
    [() => at('tables'), /places.parquet differs .* "size"/],
    [() => at('vector.npy'), /NumPy arrays.*readNpy/],
    [() => at('compressed.npz'), /NumPy arrays.*readNpz/],
    [() => cut('zstd.parquet'), /zstd.parquet, at its end: it is cut short/],
    [() => changed('snappy.parquet', (bytes) => bytes.fill(255, 4, 200)), /snappy.parquet, rows 1 to 50: /],
    [() => cut('table.xlsx'), /table.xlsx as a workbook. It is cut short/],
    [() => cut('table.jsonl'), /table.jsonl, line 120: .*cut short/],
    [() => cut('table.jsonl.gz'), /table.jsonl.gz .*cut short/],
  ])('is refused, with the cause: %#', async (file, message) => {
    await expect(readTable(file())).rejects.toThrow(message);
  });
});

test.each([
  ['nested.parquet', 9],
  ['large.parquet', 100],
])('lists, records and pictures come from %s', async (name, length) => {
  vi.stubEnv('XDG_CACHE_HOME', at(`cache-${name}`));
  const records = await readRecords(at(name));
  expect(records.length).toBe(length);
  expect(readdirSync(folder).includes(`cache-${name}`)).toBe(length === 100);
  expect(records.get(5)).toMatchObject({
    id: String(2n ** 60n + 5n),
    tokens: [5, 2 ** 40],
    messages: [{ role: 'user', content: 'é5' }],
  });
  const map = async ({ image, label }) => ({ x: await readImage(image.bytes, { size: 1 }), y: label });
  const [{ x, y }] = await collect(new DataLoader(await readRecords(at(name), { map }), { batchSize: 2 }));
  expect([...x.data, ...y.data]).toEqual([200, 100, 50, 200, 100, 50, 0, 1]);
  const table = await readTable(at(name));
  expect(table.column('tokens').reason).toMatch(/readRecords/);
  expect([...table.numbers('label')]).toEqual(range(length).map((row) => row % 2));
  vi.unstubAllEnvs();
});

describe('NumPy files', () => {
  const plain = ({ data, shape }) => ({ shape, data: Array.from(data, Number) });

  test('open in every type, byte order and memory order', async () => {
    const archives = [await readNpz(at('plain.npz')), await readNpz(at('compressed.npz'))];
    expect(Object.keys(archives[0])).toHaveLength(51);
    for (const [name, expected] of Object.entries(arrays)) {
      const opened = [await readNpy(at(`${name}.npy`)), ...archives.map((archive) => archive[name])];
      for (const array of opened) expect(plain(array), name).toEqual(expected);
    }
  });

  test('are refused if pickled, cut or of strings', async () => {
    await expect(readNpy(at('objects.npy'))).rejects.toThrow(/objects.npy: it holds pickled/);
    await expect(readNpy(cut('f8-big-F.npy'))).rejects.toThrow(/cut short.*ends at byte 320, and the data at 300/);
    await expect(readNpz(cut('plain.npz'))).rejects.toThrow(/plain.npz: it is cut short/);
    await expect(readNpy(at('plain.npz'))).rejects.toThrow(/readNpz/);
    await expect(readNpz(at('mixed.npz'))).rejects.toThrow(/array 'names' of .*its type is U3/);
    expect(Object.keys(await readNpz(at('mixed.npz'), { names: ['x'] }))).toEqual(['x']);
  });
});
