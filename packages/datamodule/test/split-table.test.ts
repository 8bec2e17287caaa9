import { describe, expect, test } from 'vitest';
import { linesOf, read } from '../../tables/test/files.ts';
import { collate, DataLoader } from '../src/index.ts';
import { splitTable } from '../src/table/index.ts';

describe('splitTable', () => {
  const text = linesOf('x,kind,stars,weight,day', 102, (i) =>
    [i * i, i >= 100 ? 'NA' : i % 5 ? 'common' : 'rare', [10, 2, 1][i % 3], i / 4, '2024-01-31'].join(),
  );

  test('splits each class in proportion, reports rows without a target, and fits on the training part', async () => {
    const table = await read(text);
    const { rows, encoder, train, val } = splitTable(table, { target: 'Kind' });
    expect([...rows.unlabelled]).toEqual([100, 101]);
    expect(new Set([...rows.train, ...rows.val, ...rows.test]).size).toBe(100);
    const rare = [rows.train, rows.val, rows.test].map((part) => part.filter((row) => row % 5 === 0).length);
    expect([train.length, val.length, rare]).toEqual([80, 10, [16, 2, 2]]);
    const mean = rows.train.reduce((sum, row) => sum + row * row, 0) / 80;
    expect(encoder.stateDict().features.at(-1)).toMatchObject({ name: 'x', mean: expect.closeTo(mean) });
    expect(splitTable(table, { target: 'kind' }).rows).toEqual(rows);
    expect(splitTable(table, { target: 'kind', seed: 1 }).rows).not.toEqual(rows);
  });

  test("a loader's batches are the collated samples, and a rank with no share gets no rows", async () => {
    const table = await read(text);
    for (const target of ['kind', 'weight']) {
      const { train, encoder } = splitTable(table, { target });
      const [batch] = new DataLoader(train, { batchSize: 2 });
      expect(batch).toEqual(collate([train.get(0), train.get(1)]));
      const [empty] = new DataLoader(train, { batchSize: 1, shard: { rank: 1, worldSize: 3 } });
      expect(empty!.x.shape).toEqual([0, encoder.numFeatures]);
    }
  });

  test('the task follows the column, unless it is given', async () => {
    const table = await read(text);
    expect(splitTable(table, { target: 'stars' }).encoder.classes).toEqual(['1', '2', '10']);
    expect(splitTable(table, { target: 'x' }).encoder.task).toBe('regression');
    expect(splitTable(table, { target: 'stars', task: 'regression' }).encoder.task).toBe('regression');
    expect(splitTable(table, { target: 'weight', task: 'classification' }).encoder.classes).toHaveLength(102);
    expect(() => splitTable(table, { target: 'kind', task: 'regression' })).toThrow(/was read as a category/);
  });

  test.each([
    [text, 'colour', /no column "colour". Its columns are: "x", "kind", "stars", "weight", "day"/],
    [text, 'day', /The target "day" .* is a date \(dates/],
    ['x,y\n1,a\n2,b\n', 'y', /has 2 rows with a "y", which leaves none for "val"/],
    [linesOf('x,y', 10, (i) => `${i},a`), 'y', /only the class "a"/],
    [linesOf('x,y', 10, (i) => `10:30,${i}`), 'y', /No column is left[^]*x +left out +dates/],
  ])('refusal %#', async (content, target, message) => {
    const table = await read(content);
    expect(() => splitTable(table, { target })).toThrow(message);
  });
});
