import { describe, expect, it } from 'vitest';
import { bucketSampler, DataLoader, padCollate } from '../src/index.ts';

const lengths = Array.from({ length: 403 }, (_, index) => 1 + ((index * 37) % 100));
const samples = lengths.map((length, id) => ({ id, tokens: new Int32Array(length) }));
const bucketed = () =>
  new DataLoader(samples, { batchSize: 8, sampler: bucketSampler(lengths, { batchSize: 8 }), collate: padCollate() });
const idsOf = (loader) => [...loader].map(({ id }) => [...id.data]);

describe('bucketSampler', () => {
  it('gives each sample once, with little padding, in a new order for each pass', () => {
    const loader = bucketed();
    const batches = [...loader];
    expect(batches.flatMap(({ id }) => [...id.data]).sort((a, b) => a - b)).toEqual([...lengths.keys()]);
    const cells = batches.reduce((sum, { tokens }) => sum + tokens.data.length, 0);
    expect(cells / lengths.reduce((a, b) => a + b)).toBeLessThan(1.05);
    const widths = batches.slice(0, -1).map(({ tokens }) => tokens.shape[1]);
    expect(widths).not.toEqual(widths.toSorted((a, b) => a - b));
    expect(idsOf(loader)).not.toEqual(idsOf(bucketed()));
  });

  it('resumes inside a pass', () => {
    const loader = bucketed();
    loader.loadStateDict({ ...loader.stateDict(), batch: 20 });
    expect(idsOf(loader)).toEqual(idsOf(bucketed()).slice(20));
  });

  it('refuses a loader with another batch size, and bad lengths', () => {
    expect(() => new DataLoader(samples, { sampler: bucketSampler(lengths, { batchSize: 8 }) })).toThrow(
      'batches of 8',
    );
    expect(() => bucketSampler([1, NaN], { batchSize: 8 })).toThrow('Length 1 is NaN');
  });
});

it('pads each field with its own value', () => {
  const rows = [[5], [6, 7]].map((ids) => ({ x: { ids, mask: ids.map(() => 1) } }));
  const { x } = padCollate({ values: { ids: 9 } })(rows);
  expect([...x.ids.data, ...x.mask.data]).toEqual([5, 9, 6, 7, 1, 0, 1, 1]);
  expect(() => padCollate({ values: { id: 9 } })(rows)).toThrow('which the samples do not have');
});
