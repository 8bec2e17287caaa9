import { describe, expect, test } from 'vitest';
import { TableEncoder } from '../src/index.ts';
import { fileOf, linesOf, read } from './files.ts';

const tableOf = (cells, options?, name = 'when') =>
  read(
    linesOf(`${name};y`, cells.length, (row) => `${cells[row]};${row % 2}`),
    options,
  );
const timesOf = async (cells, options?, name = 'when') =>
  Array.from((await tableOf(cells, options, name)).dates(name).times, (time) => new Date(time).toJSON());

describe('a date is read', () => {
  test.each([
    ...[
      '2024-01-31',
      '2024/1/31',
      '31/01/2024',
      '1/31/24',
      '31.01.24',
      '31 Jan 2024',
      '31-Jan-24',
      '31st January 2024',
    ],
    ...['January 31, 2024', '31. Januar 2024', '31 enero 2024', '2024年1月31日', 'Wed, 31 Jan 2024 00:00:00 GMT'],
    ...['2024-01-31T01:30:00+01:30', '2024-01-30 19:00-05', '1/31/2024 12:00 AM', '2024-01-31T00:00:00.000Z'],
  ])('from %s', async (cell) => {
    expect(await timesOf([cell, 'NA', cell])).toEqual(['2024-01-31T00:00:00.000Z', null, '2024-01-31T00:00:00.000Z']);
  });

  test.each([45322, 20240131, 1706659200, 1706659200000])('from the number %i', async (cell) => {
    expect(await timesOf([cell], {}, 'date')).toEqual(['2024-01-31T00:00:00.000Z']);
  });

  test('in the order that any of its column shows, or that is given', async () => {
    expect((await timesOf(['01/02/2024', '13/02/2024']))[0]).toMatch('2024-02-01');
    expect((await timesOf(['01/02/2024', '02/13/2024']))[0]).toMatch('2024-01-02');
    expect((await timesOf(['01/02/03'], { dateOrder: 'ymd' }))[0]).toMatch('2001-02-03');
  });
});

test.each([
  [['01/01/2024', '01/02/2024'], /line 3: .* may be 2024-02-01 or 2024-01-02. Set the option dateOrder/],
  [['24-03-25'], /may be 2025-03-24 or 2024-03-25/],
  [['13/01/2024', '01/13/2024'], /line 3: "01\/13\/2024" .* is no date in the order of "13\/01\/2024"/],
  [['2024-01-30', '2024-02-30', '2024-03-30'], /line 3: "2024-02-30" .* is no date\./],
  [['2024-01-30', 'soon', '2024-03-30'], /line 3: "soon" .* is no date/],
])('%j stops only those who use the column', async (cells, message) => {
  const table = await tableOf(cells);
  expect(table.describe()).toMatch(message);
  expect(() => TableEncoder.fit(table, { target: 'y' })).toThrow(message);
});

test('dates become time, and the cycles of the week and the year', async () => {
  const table = await tableOf(['2024-01-01', '2024-07-02', '']);
  const encoder = TableEncoder.fit(table, { target: 'y' });
  const names = ['', ' week sin', ' week cos', ' year sin', ' year cos', ' missing'];
  expect(encoder.featureNames).toEqual(names.map((name) => `when${name}`));
  // A Monday that begins a leap year, and the Tuesday in its middle.
  const day = (2 * Math.PI) / 7;
  const expected = [-1, 0, 1, 0, 1, 0, 1, Math.sin(day), Math.cos(day), 0, -1, 0, 0, 0, 0, 0, 0, 1];
  expect([...encoder.encode(table).data]).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

test('new rows have the order of the training rows, unless they show another', async () => {
  const fitted = TableEncoder.fit(await tableOf(['13/02/2024', '14/02/2024']), { target: 'y' });
  const encoder = new TableEncoder(JSON.parse(JSON.stringify(fitted.stateDict())));
  const firstOf = async (text) => (await encoder.read(fileOf(text))).dates('when').times[0];
  expect(await firstOf('when\n01/02/2024\n')).toBe(Date.UTC(2024, 1, 1));
  expect(await firstOf('when\n01/02/2024\n01/13/2024\n')).toBe(Date.UTC(2024, 0, 2));
});

test('an encoder that was stored without dates keeps its columns', async () => {
  const encoder = new TableEncoder({
    features: [{ name: 'size', type: 'number', unit: '', mean: 2, std: 1, flagsMissing: false }],
    target: { name: 'y', task: 'regression', type: 'number', mean: 0, std: 1 },
    exactCategories: false,
    missing: null,
  });
  const text = 'when,size\n01/02/2024,5\n';
  for (const table of [await encoder.read(fileOf(text)), await read(text)]) {
    expect(encoder.encode(table)).toEqual({ data: Float32Array.of(3), shape: [1, 1] });
  }
});
