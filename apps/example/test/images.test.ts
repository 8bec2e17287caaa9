import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { useRuntime } from '@x/train';
import { readImage } from '@x/train/images';
import sharp from 'sharp';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { Images } from '../src/tasks/images/data.ts';
import { predictPictures } from '../src/tasks/images/predict.ts';
import { finishRun, runExample } from './run-example.ts';

const SIDE = 8;
const range = (length) => Array.from({ length }, (_, index) => index);

/** A light line on a dark, noisy ground: level for kind 0, upright for kind 1. */
const line = (kind, index) =>
  Buffer.from(
    range(SIDE * SIDE).map((at) => ((kind ? at % SIDE : at >> 3) === index % SIDE ? 250 : (at * index) % 40)),
  );

const encode = (pixels, format = 'png') =>
  sharp(pixels, { raw: { width: SIDE, height: SIDE, channels: 1 } })
    .toFormat(format)
    .toBuffer();

function idx(shape, values) {
  const header = Buffer.from([0, 0, 8, shape.length, ...shape.flatMap((size) => [0, 0, size >> 8, size & 255])]);
  return Buffer.concat([header, values]);
}

const idxPair = (split, count) => ({
  [`${split}-images-idx3-ubyte.gz`]: gzipSync(
    idx([count, SIDE, SIDE], Buffer.concat(range(count).map((i) => line(i % 2, i >> 1)))),
  ),
  [`${split}-labels-idx1-ubyte`]: idx([count], Buffer.from(range(count).map((i) => (i % 2 ? 7 : 3)))),
});

async function folderOf(files) {
  const folder = scratchDir();
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), await bytes);
  }
  return folder;
}

const pictures = (folder, kind, count) =>
  Object.fromEntries(
    range(count).map((i) => [`${folder}/${i}.${i % 3 ? 'png' : 'JPG'}`, encode(line(kind, i), i % 3 ? 'png' : 'jpeg')]),
  );

async function setUp(files) {
  const data = new Images({ dataDir: await folderOf(files), imageSize: SIDE });
  await data.setup();
  const loaders = [data.trainDataloader(), data.valDataloader(), data.testDataloader()];
  return Object.assign(data, { counts: loaders.map(({ numSamples }) => numSamples) });
}

beforeEach(() => {
  const log = vi.spyOn(console, 'log').mockReturnValue();
  return () => log.mockRestore();
});

test('learns from class folders, and predicts for new pictures', async () => {
  const dir = await folderOf({ ...pictures('=level', 0, 40), ...pictures('upright', 1, 40), 'upright/notes.txt': '' });
  const out = scratchDir();
  const flags = ['--image-size', SIDE, '--batch-size', 8, '--epochs', 4, '--flip', '--shift', 1];
  const { summary } = await finishRun(out, ['images', '--data-dir', dir, ...flags]);
  expect(summary).toMatchObject({ samples: { train: 64, val: 8, test: 8 }, metrics: { 'test/accuracy': 1 } });

  const negative = (kind) => sharp(line(kind, 100), { raw: { width: SIDE, height: SIDE, channels: 1 } }).negate();
  const cwd = await folderOf({
    'a.png': negative(1).resize(24).png().toBuffer(),
    'new/b.jpg': negative(0).jpeg().toBuffer(),
  });
  const { stdout, stderr } = await runExample(['images', 'predict', '--run', out, '--invert', 'a.png', 'new'], { cwd });
  expect(stdout, stderr).toMatch(/^file,class,probability\na.png,upright,[\d.]+\nnew\/b.jpg,"'=level",[\d.]+\n$/);
});

test('reads IDX files, with their own test split and label values', async () => {
  const data = await setUp({ ...idxPair('train', 20), ...idxPair('t10k', 6), 'train-labels-idx1-ubyte.gz': '' });
  expect([data.classes, data.dims, data.counts]).toEqual([
    ['3', '7'],
    [SIDE, SIDE, 1],
    [18, 2, 6],
  ]);
  const [{ x, y }] = data.testDataloader();
  expect([...y.data]).toEqual([0, 1, 0, 1, 0, 1]);
  expect(x.data[0]).toBeCloseTo((250 / 255 - 0.5) / 0.25);

  const other = await setUp(idxPair('train', 20));
  expect(other.counts).toEqual([16, 2, 2]);
  expect(() => other.checkStateDict(data.stateDict())).toThrow(/not those that the run began with/);
});

test('tells split folders from a class called "train"', async () => {
  const split = await setUp({
    ...pictures('train/a', 0, 5),
    ...pictures('train/b', 1, 5),
    ...pictures('Test/b', 1, 3),
  });
  expect([split.classes, split.counts]).toEqual([
    ['a', 'b'],
    [9, 1, 3],
  ]);
  expect([...[...split.testDataloader()][0].y.data]).toEqual([1, 1, 1]);
  expect((await setUp({ ...pictures('train', 0, 2), ...pictures('car', 1, 2) })).classes).toEqual(['car', 'train']);
});

test.each([
  [() => ({}), /no class folders/],
  [() => pictures('all/a', 0, 3), /only the class "all"/],
  [() => ({ ...pictures('a', 0, 1), ...pictures('b', 1, 1) }), /too few/],
  [() => ({ ...pictures('a', 0, 3), 'b/broken.png': 'text' }), /broken.png: it is damaged/],
  [() => ({ 'train-labels-idx1-ubyte': '' }), /no file of images/],
  [() => ({ ...idxPair('train', 4), ...idxPair('letters-train', 4) }), /Keep one data set/],
  [() => ({ ...idxPair('train', 4), 'train-labels-idx1-ubyte': idx([1], Buffer.of(1)) }), /each of the 4 pictures/],
])('names what is wrong with a folder: %#', async (files, message) => {
  await expect(setUp(files())).rejects.toThrow(message);
});

test('with no folder it downloads, and keeps nothing that fails its checksum', async () => {
  const requests = [];
  const server = createServer((request, response) => response.end(`page ${requests.push(request.url)}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const cwd = scratchDir();
  const mirror = `http://127.0.0.1:${server.address().port}/sets/`;
  const { code, stderr } = await runExample(['images', '--mirror', mirror], { cwd });
  expect([code, requests]).toEqual([1, ['/sets/train-images-idx3-ubyte.gz']]);
  expect(stderr).toMatch(/error: Cannot download .* its sha256 is \w+, not 3aede38d/);
  expect(readdirSync(join(cwd, '.cache/fashion-mnist'))).toEqual([]);
});

test('a run of the first release goes on, and predicts, with the greys that it was trained on', async () => {
  const flat = (background) =>
    sharp({ create: { width: SIDE, height: SIDE, channels: 3, background } })
      .png()
      .toBuffer();
  const files = range(6).flatMap((i) => ['red', 'lime'].map((name) => [`${name}/${i}.png`, flat(name)]));
  const dataDir = await folderOf(Object.fromEntries(files));
  const toGrey = (value) => Math.round((value * 0.25 + 0.5) * 255);
  const greysAfter = async (state) => {
    const data = new Images({ dataDir, imageSize: SIDE, grey: true });
    await data.setup();
    if (state) data.loadStateDict(state);
    for await (const { x } of data.trainDataloader()) return new Set(x.data.map(toGrey));
  };
  // What the first release saved for these pictures.
  const saved = {
    classes: ['lime', 'red'],
    dims: [SIDE, SIDE, 1],
    background: 255,
    digest: 'ed68fae1a08cb3bb1d70e040c21ed5caf3ff0cec664c7bb1258770e08755bc1b',
  };
  expect([await greysAfter(), await greysAfter(saved)]).toEqual([new Set([76, 150]), new Set([127, 220])]);
  await expect(greysAfter({ ...saved, digest: 'other' })).rejects.toThrow('not those that the run began with');

  const { tf } = await useRuntime({ device: 'cpu' });
  const seen = [];
  const apply = (x) => (seen.push(toGrey(x.dataSync()[0])), tf.zeros([1, 2]));
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  for (const dataState of [saved, { ...saved, colours: 'plain' }]) {
    await predictPictures.run(
      { tf, model: { apply }, dataState },
      { opts: () => ({}), args: [join(dataDir, 'red/0.png')] },
    );
  }
  expect(seen).toEqual([127, 76]);
});

test('a run predicts with the resizing that it was trained with', async () => {
  const noise = Uint8Array.from({ length: 40 * 30 * 3 }, (_, at) => (at * at) % 251);
  const picture = () => sharp(noise, { raw: { width: 40, height: 30, channels: 3 } });
  const file = join(await folderOf({ 'a.png': picture().png().toBuffer() }), 'a.png');
  const { tf } = await useRuntime({ device: 'cpu' });
  const seen = [];
  const toBytes = (x) => Array.from(x.dataSync(), (value) => Math.round((value * 0.25 + 0.5) * 255));
  const apply = (x) => (seen.push(toBytes(x)), tf.zeros([1, 2]));
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const saved = { classes: ['a', 'b'], dims: [SIDE, SIDE, 3], background: 255, colours: 'plain' };
  for (const dataState of [saved, { ...saved, filter: 'bicubic' }]) {
    await predictPictures.run({ tf, model: { apply }, dataState }, { opts: () => ({}), args: [file] });
  }
  const [bySharp, byPillow] = [
    await picture().resize(SIDE, SIDE).raw().toBuffer(),
    await readImage(file, { size: SIDE }),
  ];
  expect(seen).toEqual([[...bySharp], [...byPillow.data]]);
  expect(seen[0]).not.toEqual(seen[1]);
});
