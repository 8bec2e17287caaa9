import { describe, expect, test } from 'vitest';
import type { ReadTableOptions, Table } from '../src/index.ts';
import { linesOf, read, valuesOf } from './files.ts';

/** A table whose column "v" has these cells. */
const column = (cells: string[], options?: ReadTableOptions, delimiter = ';'): Promise<Table> =>
  read(
    linesOf(`k${delimiter}v`, cells.length, (i) => `k${delimiter}"${cells[i]}"`),
    options,
  );

describe('numbers', () => {
  test.each<[string[], (number | null)[], ReadTableOptions?]>([
    [
      ['.5', '+2', '3.', '1e3', '-1.234E-2'],
      [0.5, 2, 3, 1000, -0.01234],
    ],
    [
      ['1,234', '2,5', '1,5E+03'],
      [1.234, 2.5, 1500],
    ],
    [
      ['1,234', '1,234,567.5', '12,34,567'],
      [1234, 1234567.5, 1234567],
    ],
    [
      ['1.001', '-1.234', '1.234,5'],
      [1001, -1234, 1234.5],
    ],
    [
      ['1\u00A0234,5', '1\u202F000', "2'000"],
      [1234.5, 1000, 2000],
    ],
    [
      ['0,125', '1,250'],
      [0.125, 1.25],
    ],
    [['1,250'], [1250], { decimal: '.' }],
    [['1,250'], [1.25], { decimal: ',' }],
    [
      ['−1.5', '(2)', '3-', '１２．５'],
      [-1.5, -2, -3, 12.5],
    ],
    [
      ['$1,200.50', '-$3', '($4)', '$ -'],
      [1200.5, -3, -4, null],
    ],
    [
      ['5 kg', '6.5kg'],
      [5, 6.5],
    ],
    [
      ['45%', '7,5 %'],
      [45, 7.5],
    ],
    [
      ['1', '', 'NA', 'n/a', 'NaN', 'null', '?', '-', 'None', '#DIV/0!'],
      [1, ...Array<null>(9).fill(null)],
    ],
    [['1', '-999.0', 'Unknown', ''], [1, null, null, null], { missing: ['-999', 'unknown'] }],
    [['007', '010'], [7, 10], { types: { v: 'number' } }],
  ])('%j', async (cells, values, options) => {
    expect(valuesOf(await column(cells, options)).v).toEqual(values);
  });

  test.each<[string[], RegExp, ReadTableOptions?]>([
    [['12', '1,234'], /line 3: "1,234" in column "v" may be a fraction or thousands. Set the option decimal/],
    [['1.234', '12'], /line 2: "1.234" .* may be a fraction or thousands/],
    [['1.5', '2,5'], /line 3: "2,5" .* another decimal mark than "1.5" on line 2/],
    [['1.5'], /line 2: "1.5" .* decimal mark ","/, { decimal: ',' }],
    [['1', '2', 'about 3'], /line 4: "about 3" in column "v" is not a finite number. Correct it/],
    [['1', '2', 'Infinity'], /line 4: "Infinity"/],
    [['1', '2', '1e999'], /line 4: "1e999"/],
    [['1', '2', '10²'], /line 4: "10²"/],
    [['1', '2', '1,2,3'], /line 4: "1,2,3"/],
    [['1', '2', '01.02.2024'], /line 4: "01.02.2024"/],
    [['1', '2', 'NA'], /line 4: "NA"/, { missing: ['-999'] }],
    [['1.5 kg', '300 g'], /line 3: "300 g" .* another unit than "1.5 kg" on line 2/],
    [['a', 'b'], /line 2: "a"/, { types: { v: 'number' } }],
  ])('%j is refused', async (cells, message, options) => {
    await expect(column(cells, options)).rejects.toThrow(message);
  });

  test('another column settles the decimal mark, and a note says so', async () => {
    const table = await read('a;b\n1.234;0,5\n');
    expect(valuesOf(table)).toEqual({ a: [1234], b: [0.5] });
    expect(table.notes).toEqual([expect.stringMatching(/"1.234" in column "a", line 2, with "," as the decimal/)]);
    await expect(read('a;b;c\n1.234;0,5;0.5\n')).rejects.toThrow(/fraction or thousands/);
  });

  test('between commas, 1.234 is a fraction with a note, and "1,234" is unclear', async () => {
    const table = await column(['1.234'], {}, ',');
    expect([table.numbers('v')[0], table.notes.length]).toEqual([1.234, 1]);
    await expect(column(['1,234'], {}, ',')).rejects.toThrow(/fraction or thousands/);
  });
});

describe('categories', () => {
  test.each<[string[], (string | null)[], ReadTableOptions?]>([
    [
      ['00501', '10001', '501'],
      ['00501', '10001', '501'],
    ],
    [
      ['00501', 'A1', 'B2'],
      ['00501', 'A1', 'B2'],
    ],
    [
      ['12345678901234567891', '12345678901234567892'],
      ['12345678901234567891', '12345678901234567892'],
    ],
    [
      ['1st', '2nd', '3rd'],
      ['1st', '2nd', '3rd'],
    ],
    [
      ['None', 'Minor', '', 'NA'],
      ['None', 'Minor', null, null],
    ],
    [
      ['EU', 'NA', 'n/a'],
      ['EU', 'NA', null],
    ],
    [['RAIN', 'rain', 'rain', 'rain.', 'ｒａｉｎ'], Array<string>(5).fill('rain')],
    [
      ["Côte d'Or", 'Co\u0302te\u00A0d’Or'],
      ["Côte d'Or", "Côte d'Or"],
    ],
    [['AA', 'Aa', 'aa'], ['AA', 'Aa', 'aa'], { exactCategories: true }],
    [['1', '1.0', '2'], ['1', '1', '2'], { types: { V: 'category' } }],
    [
      ['__proto__', 'constructor'],
      ['__proto__', 'constructor'],
    ],
  ])('%j', async (cells, values, options) => {
    expect(valuesOf(await column(cells, options)).v).toEqual(values);
  });

  test('a code that a spreadsheet protects as ="00501" is 00501', async () => {
    expect(valuesOf(await read('v,n\n="00501",1\n')).v).toEqual(['00501']);
  });
});

describe('dates, and columns that are left out', () => {
  test.each([
    ...['2024-01-31', '31/01/2024', '1/31/24', '31.01.2024', '31 Jan 2024', 'January 31, 2024', '31 März 2024'],
    ...['Jan-24', '2024-01', '2024-01-31T10:00:00.5Z', '1/31/2024 9:05 PM', 'Wed, 31 Jan 2024 10:00:00 GMT', '10:30'],
  ])('the date %s', async (date) => {
    expect((await column([date, date])).column('v').reason).toMatch(/^dates/);
  });

  test.each<[string, (i: number) => string | number, string, RegExp]>([
    ['Order date', (i) => 45_000 + (i % 9), 'date', /dates written as numbers/],
    ['created_at', (i) => 1_700_000_000 + 7 * i, 'date', /dates written as numbers/],
    ['salary', (i) => 45_000 + 7 * i, 'number', /number/],
    ['year', (i) => 1990 + i, 'number', /number/],
    ['row', (i) => i + 1, 'ignore', /counts the rows/],
    ['customerId', (i) => 500 + 7 * i, 'ignore', /identifiers/],
    ['store_id', (i) => i % 3, 'category', /by its name/],
    ['paid', (i) => 500 + 7 * i, 'number', /number/],
    ['key', (i) => `u${i}`, 'ignore', /identifiers: 40 different values in 40 cells/],
    ['comment', (i) => `seen on day ${i}`, 'ignore', /free text/],
    ['blank', () => 'NA', 'ignore', /no values/],
  ])('%s', async (name, cell, type, reason) => {
    const table = await read(linesOf(`k,${name}`, 40, (i) => `k,${cell(i)}`));
    expect(table.column(name).type).toBe(type);
    expect(table.column(name).reason).toMatch(reason);
  });

  test('over 1,000 categories are used only on request', async () => {
    const text = linesOf('town,n', 5000, (i) => `t${i % 1001},1`);
    const table = await read(text);
    expect(() => table.categories('town')).toThrow(/left out .*over 1,000 different values.*type "category"/);
    expect((await read(text, { types: { town: 'category' } })).categories('town').labels).toHaveLength(1001);
  });
});

test('describe gives each type, the reasons, and the line of a missing value', async () => {
  const table = await read('day,price,city,memo\n2024-01-01,$5,Oslo,x\n2024-01-02,NA,OSLO,y\n2024-01-03,,Bern,z\n', {
    types: { memo: 'ignore' },
  });
  expect(table.describe().split('\n')).toEqual([
    `${table.file}: 3 rows, 4 columns`,
    '  day    date',
    '  price  number    in $; 2 missing, first on line 3',
    '  city   category  2 values: "Bern", "Oslo"',
    '  memo   left out  as asked',
    'Read "OSLO" in column "city", line 3, as "Oslo". The option exactCategories keeps them apart.',
  ]);
});
