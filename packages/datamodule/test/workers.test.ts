import { execFile } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { installedNodes, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { DataLoader, padCollate, portable, subset } from '../src/index.ts';
import { failAt, jitter, meet, misnamed, noisyRows } from './fixtures/portables.js';
import { collect, passOf, range } from './support.ts';

function loaderOf(dataset, options) {
  const loader = new DataLoader(dataset, options);
  onTestFinished(() => loader.close());
  return loader;
}

const local = noisyRows(9);
const rows = range(9).map((y) => ({ x: Float32Array.of(y), y }));

test.each([
  ['a portable dataset', subset(noisyRows(20), range(9)), { shuffle: true, collate: padCollate() }, [1, 3]],
  ['a dataset and a collate of this thread', { ...local }, { collate: (samples) => padCollate()(samples) }, [2]],
  ['a stream, on a rank that runs empty', () => rows, { shuffleBuffer: 3, shard: { rank: 1, worldSize: 2 } }, [1]],
])('any number of workers gives the same augmented batches from %s', async (_, dataset, options, counts) => {
  const twoPasses = async (workers) => {
    const loader = loaderOf(dataset, { ...options, batchSize: 2, transform: jitter(5), workers });
    return [await collect(loader), await collect(loader)];
  };
  const expected = await twoPasses(0);
  expect(expected[0]).not.toEqual(expected[1]);
  for (const workers of counts) expect(await twoPasses(workers)).toEqual(expected);
});

test('two workers work at once, and the state counts only the batches handed out', async () => {
  const arrivals = new Int32Array(new SharedArrayBuffer(4));
  const loader = loaderOf(range(100), { batchSize: 1, workers: 2, transform: meet(arrivals, 2) });
  const threads = [];
  for await (const { data } of loader) {
    expect(loader.stateDict().batch).toBe(threads.push(data[0]));
    if (threads.length === 2) break;
  }
  await loader.close();
  expect(new Set([...threads, 0]).size).toBe(3);
  expect(arrivals[0]).toBeLessThanOrEqual(6);
});

test.each([
  ['throw', /^Sample 7 failed: bad sample$/],
  ['throw a function', /^Sample 7 failed: bad sample$/],
  ['exit', /^Sample 7 failed: its worker died.*3/],
])("a worker's %s names the sample, and the next pass works", async (how, message) => {
  const loader = loaderOf(range(12), { batchSize: 3, workers: 1, transform: failAt(7, how) });
  await expect(collect(loader)).rejects.toMatchObject({ index: 7, message: expect.stringMatching(message) });
  expect((await passOf(loader)).flat()).toEqual(range(12));
});

test('code that workers cannot reach is named', async () => {
  const start = (transform) => loaderOf(range(2), { workers: 1, transform });
  expect(() => start((sample) => sample)).toThrow(/cannot reach this transform.*portable\(\)/);
  expect(() => start(undefined)).toThrow(/cannot reach this dataset/);
  await expect(collect(start(misnamed()))).rejects.toThrow(/does not export "other"/);
  expect(() => start(jitter({ scale: () => 1 }))).toThrow(/arguments of "jitter"/);
  const inMainScript = portable(`file://${realpathSync(process.argv[1])}`, 'same', () => (sample) => sample);
  expect(() => start(inMainScript())).toThrow(/Move it to its own module/);
});

describe('a program that decodes pictures in workers', () => {
  const folder = scratchDir();
  const program = fileURLToPath(new URL('fixtures/load-pictures.js', import.meta.url));
  const digests = async (node, ...flags) =>
    (await promisify(execFile)(node, [...flags, program, folder])).stdout.trim().split('\n');
  let expected;

  beforeAll(async () => {
    for (const index of range(8)) {
      mkdirSync(join(folder, `class ${index % 2}`), { recursive: true });
      const pixels = Uint8Array.from(range(300), (at) => at * (index + 1));
      const picture = sharp(pixels, { raw: { width: 10, height: 10, channels: 3 } });
      await picture.toFile(join(folder, `class ${index % 2}`, `${index}.${index < 4 ? 'png' : 'jpg'}`));
    }
    expected = await digests(process.execPath, '--conditions=@x/source');
  });

  test('gives the batches that it gives without them, from the sources', () => {
    expect(expected).toEqual([expect.stringMatching(/^\w{64}$/), expected[0]]);
  });

  test.each(installedNodes())('gives the same from the built package, on Node %i', async (_, node) => {
    expect(await digests(node)).toEqual(expected);
  });
});
