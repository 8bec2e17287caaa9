import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { imageTransform } from '../src/images/index.ts';
import { cutMix, DataLoader, DataModule, padCollate, weightedSampler } from '../src/index.ts';
import { collect, passOf, range } from './support.ts';

describe('padding is never a real label', () => {
  const ones = (length) => new Int32Array(length).fill(1);
  const padded = (sample, options?) => padCollate(options)([sample(1), sample(2)]);

  test('whatever pads the inputs', () => {
    const sample = (n) => ({ x: { ids: ones(n), attention_mask: ones(n), labels: ones(n) }, y: { tag: ones(n) } });
    const { x, y } = padded(sample, { value: 7 });
    expect([x.ids, x.attention_mask, x.labels, y.tag].map(({ data }) => data[1])).toEqual([7, 0, -100, -100]);
    expect(padded((n) => [ones(n), ones(n)]).map(({ data }) => data[1])).toEqual([0, -100]);
  });

  test('so other targets need weights or a value', () => {
    const sample = (n) => ({ y: Array(n).fill(0.5) });
    expect(() => padded(sample)).toThrow(/sample.y is a target in a Float32Array.*sampleWeight/);
    expect(() => padded((n) => ({ y: new Uint8Array(n) }))).toThrow(/Int32Array/);
    expect(padded(sample, { values: { y: 9 } }).y.data[1]).toBe(9);
    const { y, sampleWeight } = padded((n) => ({ ...sample(n), sampleWeight: ones(n) }), { value: 7 });
    expect([y.data[1], sampleWeight.data[1]]).toEqual([0, 0]);
    expect(padded(() => ({ y: [0, 1] })).y.shape).toEqual([2, 2]);
  });
});

describe('a mask stays with its picture', () => {
  const numbered = (Type, shape, first = 1) => ({ data: Type.from(range(48), (at) => first + at), shape });
  const sample = { x: numbered(Float32Array, [6, 8]), y: numbered(Uint8Array, [6, 8]) };
  const batchOf = (samples, options) => [...new DataLoader(samples, options)][0];
  const transformed = (one, options) => batchOf(Array(20).fill(one), { transform: imageTransform(options) });

  test.each([
    { randomFlip: true },
    { randomCrop: 5, padding: 2 },
    { resize: 9, centerCrop: 7 },
    { randomResizedCrop: 7, randomFlip: true, randomRotation: 90 },
  ])('under %j', (options) => {
    const depth = { map: numbered(Float32Array, [6, 8, 1]) };
    const { x, y, extra, label } = transformed(
      { ...sample, extra: depth, label: [1, 0] },
      { ...options, filter: 'nearest' },
    );
    expect([[...y.data], [...extra.map.data], label.shape]).toEqual([[...x.data], [...x.data], [20, 2]]);
    expect(y.shape).toEqual(x.shape.slice(0, 3));
  });

  test('is never blended, and gets maskFill', () => {
    const y = { data: Uint8Array.from(range(48), (at) => (at % 2) * 10), shape: [6, 8] };
    const batch = transformed({ ...sample, y }, { randomResizedCrop: 11, randomRotation: 45, maskFill: -100 });
    expect(new Set(batch.y.data)).toEqual(new Set([0, 10, -100]));
  });

  test.each(
    [
      numbered(Uint8Array, [1, 6, 8]),
      numbered(Float32Array, [12, 4]),
      new Uint8Array(48),
      [
        [1, 2],
        [3, 4],
      ],
    ].map((y) => [y]),
  )('or is refused: %#', (y) => {
    expect(() => transformed({ ...sample, y }, { randomFlip: true })).toThrow(/cannot move y.*A mask must be/);
    expect(transformed({ ...sample, y }, { randomFlip: true, masks: [] }).y).toEqual(
      transformed({ ...sample, y }, {}).y,
    );
  });

  test('under cutMix', () => {
    const samples = [1, 101].map((first) => ({
      x: numbered(Uint8Array, [6, 8, 1], first),
      y: numbered(Int32Array, [6, 8], first),
    }));
    const { x, y } = batchOf(samples, { batchTransform: cutMix({ alpha: 50 }) });
    expect([y.data, y.shape]).toEqual([x.data, [2, 6, 8]]);
    expect(new Set(y.data.subarray(0, 48).map((label) => Number(label > 100)))).toEqual(new Set([0, 1]));
  });

  test('and a resumed pass draws the same', () => {
    const options = { randomResizedCrop: 5, randomRotation: 30, colorJitter: { contrast: 0.5 }, randomErasing: true };
    const bytes = { ...sample, x: sample.y };
    const make = () => new DataLoader(Array(6).fill(bytes), { batchSize: 2, transform: imageTransform(options) });
    const [straight, resumed] = [make(), make()];
    const [first, second] = [[...straight], [...straight]];
    resumed.loadStateDict({ ...resumed.stateDict(), epoch: 1, batch: 1 });
    expect([...resumed]).toEqual(second.slice(1));
    expect(second).not.toEqual(first);
  });
});

describe("a near miss of a DataModule's flag", () => {
  class Data extends DataModule.withOptions({
    batchSize: { type: 'int', default: 32 },
    minLength: { type: 'int', default: 1 },
    shuffle: { type: 'boolean', default: true },
  }) {}

  test.each([
    '--batch_size',
    '--batchSize=2',
    '-batch-size',
    '--bacth-size',
    '--batch-sise',
    '--no_shuffle',
    '--shufle',
  ])('is refused: %s', (flag) =>
    expect(() => Data.fromArgs([flag, '2'])).toThrow(/Did you mean --(batch-size|(no-)?shuffle)\?/),
  );

  test('is refused after another parser too', () => {
    const command = Data.addArgs(new Command().allowUnknownOption().allowExcessArguments());
    expect(() => Data.fromArgs(command.parse(['--batch_size', '2'], { from: 'user' }))).toThrow(/--batch-size/);
    expect(() => Data.fromArgs({ batch_size: 2 })).toThrow(/"batchSize"/);
  });

  test('is not a flag of another program', () => {
    const others = [
      '--max-length',
      '9',
      '--val-batch-size',
      '4',
      '--lr',
      '1',
      '--batch-size',
      '2',
      '--',
      '--batchsize',
    ];
    expect(Data.fromArgs(others).options).toEqual({ batchSize: 2, minLength: 1, shuffle: true });
  });
});

test('inOrder gives each sample once, in order', async () => {
  for (const options of [{ shuffle: true, dropLast: true }, { sampler: weightedSampler([0, 0, 1]) }]) {
    expect(await passOf(new DataLoader(range(3), { batchSize: 2, ...options }).inOrder())).toEqual([[0, 1], [2]]);
  }
});

test('a source that refills one buffer still gives different samples', async () => {
  const buffer = new Float32Array(1);
  const refill = (value) => ({ x: buffer.fill(value).subarray() });
  const stream = function* () {
    for (const value of range(4)) yield refill(value);
  };
  for (const prefetch of [0, 2]) {
    for (const [dataset, transform] of [[stream], [{ length: 4, get: refill }], [range(4), refill]]) {
      const [{ x }] = await collect(new DataLoader(dataset, { transform, prefetch }));
      expect([...x.data]).toEqual(range(4));
    }
  }
});
