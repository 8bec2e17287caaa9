import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { DataLoader, inMemory, SampleError, subset, weightedSampler } from '../src/index.ts';
import { collect, passOf, range, sorted } from './support.ts';

const jitter = (value, { random }) => value + random.float();

describe('order', () => {
  test('keeps a short last batch unless dropLast', () => {
    const [kept, dropped] = [false, true].map((dropLast) => new DataLoader(range(5), { batchSize: 2, dropLast }));
    expect([...kept].map(({ data }) => [...data])).toEqual([[0, 1], [2, 3], [4]]);
    expect([kept.length, kept.numSamples, dropped.length, dropped.numSamples]).toEqual([3, 5, 2, 4]);
    expect([...dropped]).toHaveLength(2);
    expect([...new DataLoader([])]).toEqual([]);
  });

  test.each([1, 2, 1024, 1025, 4096, 4097])('a shuffled pass over %i has each sample once', async (length) => {
    const pass = await passOf(new DataLoader(range(length), { shuffle: true, batchSize: 1000 }));
    expect(sorted(pass.flat())).toEqual(range(length));
  });

  test.each([50, 2000])('the order of %i depends on the seed and the epoch, but not on their sum', async (length) => {
    const passes = async (seed) => {
      const loader = new DataLoader(range(length), { shuffle: true, seed, batchSize: length });
      return [String(await passOf(loader)), String(await passOf(loader))];
    };
    expect(await passes(0)).toEqual(await passes(0));
    expect(new Set([...(await passes(0)), ...(await passes(1)), ...(await passes(2 ** 32))]).size).toBe(6);
  });

  test.each([10, 1500])('any of %i samples is as likely to come first, or after another', (length) => {
    const loader = new DataLoader(range(length), { shuffle: true, batchSize: 2 });
    const counts = range(25).fill(0);
    for (let epoch = 0; epoch < 5000; epoch++) {
      const [{ data }] = loader;
      counts[Math.floor((data[0] * 5) / length) * 5 + Math.floor((data[1] * 5) / length)]++;
    }
    const fifth = length / 5;
    const expected = (cell) => (5000 * fifth * (cell % 6 === 0 ? fifth - 1 : fifth)) / (length * (length - 1));
    const chiSquare = counts.reduce((sum, count, cell) => sum + (count - expected(cell)) ** 2 / expected(cell), 0);
    expect(chiSquare).toBeLessThan(52);
  });

  test('a weighted sampler draws in proportion, and never a weight of 0', async () => {
    const sampler = weightedSampler([1, 0, 3], { numSamples: 4000 });
    const drawn = (await passOf(new DataLoader(range(3), { sampler }))).flat();
    expect(drawn).not.toContain(1);
    expect(drawn.filter((index) => index === 2).length / 4000).toBeCloseTo(0.75, 1);
    const once = weightedSampler([1e-6, 0, 1, 1e6], { numSamples: 3, replacement: false });
    expect(await passOf(new DataLoader(range(4), { sampler: once }))).toEqual([[3, 2, 0]]);
    expect(() => weightedSampler([1, NaN])).toThrow(/Weight 1 is NaN/);
    expect(() => weightedSampler([1, 0], { replacement: false })).toThrow(/Cannot draw 2/);
  });

  test('a sample that a sampler repeats is augmented anew each time', async () => {
    const sampler = { length: 4, order: () => [1, 1, 1, 1] };
    const [batch] = await passOf(new DataLoader(range(2), { sampler, transform: jitter }));
    expect(batch.map(Math.floor)).toEqual([1, 1, 1, 1]);
    expect(new Set(batch).size).toBe(4);
  });

  test('a sampler that leaves the dataset is named', () => {
    const sampler = { length: 2, order: () => [0, 7] };
    expect(() => [...new DataLoader(range(2), { sampler })]).toThrow(/gave 7 at position 1/);
  });
});

const kinds = {
  shuffled: (options) => new DataLoader(range(11), { shuffle: true, transform: jitter, ...options }),
  weighted: (options) =>
    new DataLoader(range(11), { sampler: weightedSampler(range(11)), transform: jitter, ...options }),
  prefetched: (options) => new DataLoader(range(11), { shuffle: true, prefetch: 3, dropLast: true, ...options }),
  streamed: (options) => new DataLoader(() => range(11), { shuffleBuffer: 4, transform: jitter, ...options }),
};

describe.each(Object.entries(kinds))('%s data', (_, make) => {
  test('restores at every position of two passes', async () => {
    const unbroken = make({ batchSize: 3 });
    const [states, batches] = [[], []];
    for (let epoch = 0; epoch < 3; epoch++) {
      for await (const { data } of unbroken) {
        batches.push([...data]);
        states.push(JSON.stringify(unbroken.stateDict()));
      }
    }
    for (const [index, state] of states.slice(0, (2 * states.length) / 3).entries()) {
      const restored = make({ batchSize: 3 });
      restored.loadStateDict(JSON.parse(state));
      const rest = [];
      while (restored.stateDict().epoch < 3) rest.push(...(await passOf(restored)));
      expect(rest).toEqual(batches.slice(index + 1));
    }
  });

  test('the ranks of any world share each batch, with no sample padded or dropped', async () => {
    for (const batchSize of [1, 4, 5]) {
      const whole = await passOf(make({ batchSize }));
      for (const worldSize of [2, 3, 4, 7, 12]) {
        const ranks = range(worldSize).map((rank) => passOf(make({ batchSize, shard: { rank, worldSize } })));
        const slices = await Promise.all(ranks);
        expect(slices.map(({ length }) => length)).toEqual(slices.map(() => whole.length));
        expect(whole.map((_, batch) => slices.flatMap((slice) => slice[batch]))).toEqual(whole);
      }
    }
  });
});

describe('position', () => {
  test('restoring deep into four billion samples reads one batch', () => {
    const read = [];
    const dataset = { length: 4e9, get: (index) => read.push(index) };
    const loader = new DataLoader(dataset, { shuffle: true, batchSize: 4 });
    loader.loadStateDict({ ...loader.stateDict(), epoch: 1e6, batch: 9e8 });
    loader[Symbol.iterator]().next();
    expect(new Set(read).size).toBe(4);
  });

  test('an abandoned pass counts as an epoch, and a second pass at once is refused', async () => {
    const loader = new DataLoader(range(6), { batchSize: 2 });
    await collect(loader, 1);
    expect(loader.stateDict()).toMatchObject({ epoch: 1, batch: 0 });
    const first = loader[Symbol.iterator]();
    first.next();
    loader[Symbol.iterator]().next();
    expect(() => first.next()).toThrow(/make a second DataLoader/);
  });

  test.each([{ seed: 1 }, { batchSize: 3 }, { shuffle: true }])(
    'refuses a state from inside a pass under %j',
    (change) => {
      const saved = new DataLoader(range(6), { batchSize: 2 }).stateDict();
      const loader = new DataLoader(range(6), { batchSize: 2, ...change });
      expect(() => loader.loadStateDict({ ...saved, batch: 1 })).toThrow(/Use the same data and settings/);
      loader.loadStateDict({ ...saved, epoch: 4 });
      expect(loader.stateDict().epoch).toBe(4);
    },
  );

  test('a stream that has become shorter than its state is named', async () => {
    const loader = new DataLoader(() => range(3), { batchSize: 2 });
    loader.loadStateDict({ ...loader.stateDict(), batch: 5 });
    await expect(collect(loader)).rejects.toThrow(/ended after 2 batches/);
  });
});

describe('streams and prefetch', () => {
  test('prefetch 2 over 1,000 batches, stopped after 3, makes at most 6 and closes the source', async () => {
    let [made, read, closed] = [0, 0, false];
    async function* stream() {
      try {
        while (read < 1000) yield read++;
      } finally {
        closed = true;
      }
    }
    for (const source of [stream, range(1000)]) {
      made = 0;
      const loader = new DataLoader(source, { batchSize: 1, prefetch: 2, transform: () => ++made });
      for await (const { data } of loader) {
        await setImmediate();
        if (data[0] === 3) break;
      }
      expect(closed).toBe(true);
      await setImmediate();
      expect(made).toBe(5);
    }
    expect(read).toBeLessThanOrEqual(6);
  });

  test('leaving a stream that has stalled does not hang', async () => {
    async function* stalled() {
      yield 1;
      await new Promise(() => {});
    }
    expect(await passOf(new DataLoader(stalled, { batchSize: 1 }), 1)).toEqual([[1]]);
  });

  test('samples that finish out of order arrive in order, and a failure waits for its turn', async () => {
    async function get(index) {
      for (let wait = index; wait < 6; wait++) await setImmediate();
      if (index === 5) throw new Error('torn');
      return index;
    }
    const seen = [];
    const read = async () => {
      for await (const { data } of new DataLoader({ length: 6, get }, { batchSize: 2 })) seen.push(...data);
    };
    await expect(read()).rejects.toMatchObject({ name: 'SampleError', index: 5, message: 'Sample 5 failed: torn' });
    expect(seen).toEqual(range(4));
  });

  test('a function, async too, opens each pass; a one-shot stream refuses a second', async () => {
    const reopened = new DataLoader(async ({ epoch }) => [epoch]);
    expect([await passOf(reopened), await passOf(reopened)]).toEqual([[[0]], [[1]]]);
    for (const stream of [range(2).values(), Readable.from(range(2))]) {
      const loader = new DataLoader(stream);
      expect(await passOf(loader)).toEqual([[0, 1]]);
      await expect(passOf(loader)).rejects.toThrow(/only once/);
    }
  });

  test('a shuffle buffer mixes a stream and keeps every sample', async () => {
    const mixed = (await passOf(new DataLoader(new Set(range(50)), { shuffleBuffer: 8 }))).flat();
    expect(mixed).not.toEqual(range(50));
    expect(sorted(mixed)).toEqual(range(50));
  });

  test('a promise from a plain function is refused, not batched', () => {
    const loader = new DataLoader(range(2), { transform: (value) => Promise.resolve(value) });
    expect(() => [...loader]).toThrow(SampleError);
    expect(() => [...loader]).toThrow(/Declare get\(\) or the transform `async`/);
  });
});

describe('buffers', () => {
  const table = () => ({ x: { data: Float32Array.from(range(280)), shape: [7, 40] }, y: Buffer.from(range(7)) });

  test.each([{}, { transform: (sample) => sample }])(
    'no batch shares memory with another or the data (%#)',
    (options) => {
      const source = table();
      const dataset = inMemory(source);
      const loader = new DataLoader(dataset, { batchSize: 2, ...options });
      const arrays = [...loader, ...loader, dataset.get(0)].flatMap(({ x, y }) => [x.data, y.data]);
      expect(new Set(arrays.map(({ buffer }) => buffer)).size).toBe(arrays.length);
      for (const array of arrays) array.fill(99);
      expect(source).toEqual(table());
    },
  );

  test('the bulk copy gives what collating each sample gives, on an empty rank too', () => {
    const dataset = subset(inMemory(table()), [6, 0, 3, 4, 2]);
    for (const rank of [0, 1]) {
      const options = { batchSize: 4, shuffle: true, shard: { rank, worldSize: 2 } };
      const batches = [...new DataLoader(dataset, options)];
      expect(batches).toEqual([...new DataLoader(dataset, { ...options, transform: (sample) => sample })]);
      expect(batches[1].x.shape).toEqual([1 - rank, 40]);
    }
  });

  test('reuseBuffers gives the same batches, in the same memory while their size stays', async () => {
    const dataset = subset(inMemory(table()), range(7));
    const make = (reuseBuffers) => new DataLoader(dataset, { batchSize: 2, shuffle: true, reuseBuffers });
    const copies = [];
    for await (const batch of make(true)) copies.push(structuredClone(batch));
    expect(copies).toEqual([...make(false)]);
    expect(Array.from(make(true), (batch) => structuredClone(batch))).toEqual(copies);
    expect(new Set([...make(true)].map(({ x }) => x.data.buffer)).size).toBe(2);
  });
});

test.each([
  [range(3), { batchSize: 0 }, /batchSize must be a whole number of at least 1/],
  [range(3), { batchsize: 2 }, /no option "batchsize"/],
  [range(3), { shuffle: 'false' }, /shuffle must be a boolean/],
  [range(3), { dropLast: true }, /leaves no batch/],
  [range(3), { shuffle: true, sampler: weightedSampler([1]) }, /either sampler or shuffle/],
  [range(3), { shard: { rank: 2, worldSize: 2 } }, /worldSize/],
  [range(3), { reuseBuffers: true }, /for inMemory/],
  [new Set(), { shuffle: true }, /pass shuffleBuffer/],
  [Promise.resolve([]), {}, /Await it first/],
  [{ x: [1] }, {}, /inMemory/],
])('refuses bad settings at construction (%#)', (dataset, options, message) => {
  expect(() => new DataLoader(dataset, options)).toThrow(message);
});
