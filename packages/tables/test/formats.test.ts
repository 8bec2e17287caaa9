import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { readTable } from '../src/index.ts';
import { linesOf, read, valuesOf } from './files.ts';

const RECORDS = [
  { size: 1.234, city: 'Oslo "]}' },
  { size: null, city: 'Bern' },
  { size: 3, city: 'Bern' },
];
const VALUES = { size: [1.234, null, 3], city: ['Oslo "]}', 'Bern', 'Bern'] };
const LINES = RECORDS.map((record) => JSON.stringify(record));
const repeated = (count, record) => Array.from({ length: count }, (_, i) => JSON.stringify(record(i))).join('\n');

describe('JSON is known by its content, and gives the same table', () => {
  test.each([
    ['as lines', LINES.join('\n')],
    ['with byte order marks, blank lines and CRLF', `\uFEFF\r\n${LINES.join('\r\n \r\n\uFEFF')}\r\n\r\n`],
    ['with a comma after each line', LINES.map((line) => `${line},\n`).join('')],
    ['with only CR between lines', LINES.join('\r')],
    ['as an array', JSON.stringify(RECORDS)],
    ['as an indented array', `\uFEFF${JSON.stringify(RECORDS, null, '\t')}`],
    ['as indented records', RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['as records with nothing between them', LINES.join('')],
    ["with Python's NaN", LINES.join('\n').replace('null', 'NaN')],
    ['with NA', LINES.join('\n').replace('null', '"NA"')],
    ['with a field left out', LINES.join('\n').replace('"size":null,', '')],
    ['with other spellings', [LINES[0], LINES[1], '{"City": " bern", "SIZE": "3"}'].join('\n')],
  ])('%s', async (_, text) => expect(valuesOf(await read(text))).toEqual(VALUES));

  test('in UTF-16, if told', async () => {
    const bytes = Buffer.from(`\uFEFF${LINES.join('\n')}`, 'utf16le');
    await expect(read(bytes)).rejects.toThrow(/not UTF-8/);
    expect(valuesOf(await read(bytes, { encoding: 'utf-16le' }))).toEqual(VALUES);
  });
});

test('records may cross the pieces that are read, and a field may first come late', async () => {
  const record = (i) => ({ n: i + 0.5, pad: 'é'.repeat(i === 9 ? 2e6 : 400), ...(i === 2500 && { late: 7 }) });
  const lines = repeated(3000, record);
  for (const text of [lines, `[${lines.replaceAll('\n', ',')}]`]) {
    const { n, late } = valuesOf(await read(text));
    expect(n).toEqual(Array.from({ length: 3000 }, (_, i) => i + 0.5));
    expect([late.indexOf(7), late.filter(Boolean).length]).toEqual([2500, 1]);
  }
});

test('strings are categories, and long integers keep their digits', async () => {
  const text = '{"grade":"1","key":12345678901234567890}\n{"grade":"2","key":12345678901234567891}';
  expect(valuesOf(await read(text))).toEqual({
    grade: ['1', '2'],
    key: ['12345678901234567890', '12345678901234567891'],
  });
  const quoted = repeated(50, (i) => ({ age: String(20 + i) }));
  await expect(read(quoted)).rejects.toThrow(/"20" in column "age" is a number that was saved as text/);
  expect((await read(quoted, { types: { age: 'number' } })).numbers('age')[49]).toBe(69);
});

test.each([
  [`${LINES[0]}\n\n{"size": 1, "ci\n${LINES[1]}`, /line 3: .* does not end on its line/],
  [`${LINES[0]}\n{'size': 1}`, /line 2: the record is not valid JSON/],
  [`${LINES[0]}\nTotal: 1`, /line 2: "Total: 1" is no JSON record/],
  [`Exported on Monday\n${LINES.join('\n')}`, /line 1: "Exported on Monday" is no JSON record/],
  [JSON.stringify(RECORDS).slice(0, -1), /the array has no end/],
  [JSON.stringify({ data: RECORDS }), /single object.*orient="records"/],
  ['[[1, 2], [3, 4]]', /is a list, without names/],
  [`[{"a":${'['.repeat(200)}`, /limit of 100 levels/],
  [`${LINES[0]}\n{"size": Infinity}\n${LINES[2]}\n${LINES[2]}`, /line 2: "Infinity" .* not a finite number/],
  [Buffer.from('\x93NUMPY\x01\x00', 'latin1'), /NumPy/],
  [Buffer.from('PAR1\x15\x04', 'latin1'), /cut short, damaged or not Parquet/],
  [Buffer.from('\xD0\xCF\x11\xE0\xA1\xB1', 'latin1'), /old .xls workbook/],
])('the refusal %# names the cause', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

describe('a folder of shards', () => {
  function folderOf(...names) {
    const folder = scratchDir();
    names.forEach((name, place) => {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), `{"n": ${place}}\n`);
    });
    return folder;
  }

  test('is read in order, one split at a time', async () => {
    const folder = folderOf('train/part10.jsonl', 'train/part2.jsonl', 'test/part1.jsonl', 'dataset_info.json');
    expect(valuesOf(await readTable(folder, { split: 'train' }))).toEqual({ n: [1, 0] });
    await expect(readTable(folder)).rejects.toThrow('has the splits "test", "train"');
  });

  test('is refused if it lacks a shard, or holds several data sets', async () => {
    await expect(readTable(folderOf('train-00000-of-00002.jsonl'))).rejects.toThrow(/has 1 of the shards.* one of 2/);
    await expect(readTable(folderOf('en/a.jsonl', 'de/a.jsonl'))).rejects.toThrow(/several folders/);
  });
});

describe('a table of only words', () => {
  const row = (i) => `${['red', 'green', 'blue'][i % 3]},${i % 2 ? 'yes' : 'no'}`;

  test('has no header if its first row recurs', async () => {
    for (const count of [4, 30]) {
      const table = await read(linesOf(row(0), count, (i) => row(i + 1)));
      expect([table.length, table.columns[0].name]).toEqual([count + 1, 'column 1']);
    }
    expect((await read(linesOf('colour,bought', 30, row))).length).toBe(30);
  });

  test('asks if only a part of it does', async () => {
    const text = linesOf('what a film,no', 30, (i) => `review ${'x'.repeat(i)},${i % 2 ? 'yes' : 'no'}`);
    await expect(read(text)).rejects.toThrow(/line 1: "no" also stands below.*option header/);
  });
});
