import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { dirname, join, relative } from 'node:path';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import pillow from '../../../tooling/reference/images.json' with { type: 'json' };
import { imageFolder, imagesWithMasks, imageTransform, readImage, resizeImage } from '../src/images/index.ts';
import { DataLoader, inMemory } from '../src/index.ts';
import { collect, range } from './support.ts';

const raw = (values, height, width) =>
  sharp(Uint8Array.from(values), { raw: { width, height, channels: values.length / (height * width) } });

function folderOf(files) {
  const folder = scratchDir();
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

async function read(picture, options?) {
  const bytes = Buffer.isBuffer(picture) ? picture : await picture.toBuffer();
  return readImage(join(folderOf({ 'picture[1].png': bytes }), 'picture[1].png'), options);
}

const distance = (actual, expected) => Math.max(...expected.map((value, at) => Math.abs(value - actual[at])));

describe('readImage', () => {
  const greys = [0, 60, 128, 200, 255, 17];
  const grey = () => raw(greys, 2, 3);

  test.each([
    ['RGB', () => grey().png()],
    ['grey', () => grey().toColourspace('b-w').png()],
    ['grey with alpha', () => grey().ensureAlpha().toColourspace('b-w').png()],
    ['RGBA', () => grey().ensureAlpha().png()],
    ['16-bit RGB', () => grey().toColourspace('rgb16').png()],
    ['16-bit grey', () => grey().toColourspace('grey16').png()],
    ['16-bit RGBA', () => grey().ensureAlpha().toColourspace('rgb16').png()],
    ['a palette', () => grey().png({ palette: true })],
    ['interlacing', () => grey().png({ progressive: true })],
    ['JPEG', () => grey().jpeg({ quality: 100, progressive: true })],
    ['grey JPEG', () => grey().toColourspace('b-w').jpeg({ quality: 100 })],
  ])('gives the same pixels from %s', async (_, save) => {
    for (const channels of [1, 3]) {
      const { data, shape } = await read(save(), { channels });
      expect([shape, data.constructor]).toEqual([[2, 3, channels], Uint8Array]);
      expect(
        distance(
          data,
          greys.flatMap((value) => Array(channels).fill(value)),
        ),
      ).toBeLessThanOrEqual(1);
    }
  });

  const recorded = (cases, name) => Buffer.from(cases.find((one) => one.name === name).file, 'base64');

  test.each(pillow.colours)("gives Pillow's colours and greys: $name", async ({ file, rgb, grey }) => {
    expect([...(await read(Buffer.from(file, 'base64'))).data]).toEqual(rgb);
    expect([...(await read(Buffer.from(file, 'base64'), { channels: 1 })).data]).toEqual(grey);
  });

  test('resizes CMYK, with margins', async () => {
    const { data } = await read(recorded(pillow.colours, 'CMYK black'), { size: 6, fit: 'contain', channels: 1 });
    expect([...data]).toEqual(range(36).map((at) => (at < 6 || at >= 30 ? 255 : 0)));
  });

  test('managed colours keep the values of the first release', async () => {
    const first = async (name, channels) => [
      ...(await read(recorded(pillow.colours, name), { colours: 'managed', channels })).data.subarray(0, 3),
    ];
    expect(await first('RGB', 1)).toEqual([127, 220, 76]);
    expect(await first('RGB with a profile', 3)).toEqual([0, 0, 255]);
    expect(await first('CMYK black', 3)).toEqual([18, 4, 23]);
  });

  test.each(pillow.masks)('gives the labels of a mask, and blends none: $name', async ({ file, labels }) => {
    const bytes = Buffer.from(file, 'base64');
    expect(await read(bytes, { mask: true })).toEqual({ data: Uint8Array.from(labels), shape: [4, 6, 1] });
    for (const size of [1, 3, 17]) {
      const { data } = await read(bytes, { mask: true, size });
      expect(labels).toEqual(expect.arrayContaining([...data]));
    }
  });

  test('refuses a mask whose pixels are no labels', async () => {
    await expect(read(grey().png(), { mask: true })).rejects.toThrow(/several channels. A mask must be/);
    await expect(read(grey().jpeg(), { mask: true })).rejects.toThrow(/no PNG file/);
    await expect(read(grey().toColourspace('grey16').png(), { mask: true })).rejects.toThrow(/16 bits/);
    await expect(read(recorded(pillow.masks, 'grey').subarray(0, 50), { mask: true })).rejects.toThrow(/damaged/);
  });

  test.each(['srgb', 'b-w', 'rgb16', 'grey16'])('puts transparent %s pixels on the background', async (space) => {
    const picture = await raw([9, 9, 9, 0, 0, 0, 0, 255, 0, 0, 0, 128], 1, 3).toColourspace(space).png().toBuffer();
    expect(distance((await read(picture, { channels: 1 })).data, [255, 0, 127])).toBeLessThanOrEqual(1);
    const { data } = await read(picture, { background: 100 });
    expect(distance(data, [100, 100, 100, 0, 0, 0, 50, 50, 50])).toBeLessThanOrEqual(1);
  });

  test.each([
    [2, [2, 3], [128, 60, 0, 17, 255, 200]],
    [3, [2, 3], [17, 255, 200, 128, 60, 0]],
    [6, [3, 2], [200, 0, 255, 60, 17, 128]],
    [8, [3, 2], [128, 17, 60, 255, 0, 200]],
  ])('turns EXIF orientation %i upright, before resizing', async (orientation, size, expected) => {
    for (const options of [{}, { size }]) {
      const picture = grey().withMetadata({ orientation }).jpeg({ quality: 100 });
      const { data, shape } = await read(picture, { channels: 1, ...options });
      expect(shape).toEqual([...size, 1]);
      expect(distance(data, expected)).toBeLessThanOrEqual(2);
    }
  });

  test('resizes by cutting, by margins or by stretching', async () => {
    const wide = await raw([0, 90, 90, 0, 0, 90, 90, 0], 2, 4).png().toBuffer();
    const fitted = async (size, fit?) => [...(await read(wide, { size, fit, channels: 1, background: 7 })).data];
    expect(await fitted(2)).toEqual([90, 90, 90, 90]);
    expect(await fitted(4, 'contain')).toEqual([7, 7, 7, 7, 0, 90, 90, 0, 0, 90, 90, 0, 7, 7, 7, 7]);
    expect(await fitted([1, 4], 'fill')).toEqual([0, 90, 90, 0]);
  });

  test('names a file that is empty, is no picture, or is cut off', async () => {
    await expect(read(Buffer.alloc(0))).rejects.toThrow(/picture\[1\].png: the file is empty/);
    await expect(read(Buffer.from('<html>'))).rejects.toThrow(/picture\[1\].png: it is damaged, or not a picture/);
    for (const format of ['png', 'jpeg']) {
      const whole = await raw(
        range(4096).map((at) => (at * at) % 251),
        64,
        64,
      )
        .toFormat(format)
        .toBuffer();
      for (const options of [{}, { size: 8, lenient: true }]) {
        await expect(read(whole.subarray(0, whole.length * 0.7), options)).rejects.toThrow(/it is damaged/);
      }
    }
  });

  test('reads a JPEG with stray bytes only when lenient', async () => {
    const clean = await grey().jpeg().toBuffer();
    const scan = clean.indexOf('ffda', 0, 'hex');
    const odd = Buffer.concat([clean.subarray(0, scan), Buffer.of(1, 2), clean.subarray(scan)]);
    await expect(read(odd)).rejects.toThrow(/extraneous bytes.*lenient/);
    expect(await read(odd, { lenient: true })).toEqual(await read(clean));
  });

  test('refuses too many pixels by the header alone', async () => {
    const claim = await grey().png().toBuffer();
    for (const at of [16, 20]) claim.writeUInt32BE(60_000, at);
    claim.writeUInt32BE(crc32(claim.subarray(12, 29)), 29);
    await expect(read(claim, { size: 8 })).rejects.toThrow(/60000 x 60000 pixels are past the limit of 250000000/);
    await expect(read(grey().png(), { maxPixels: 5 })).rejects.toThrow(/3 x 2 pixels/);
  });

  test('says how to get sharp when it is missing', async () => {
    const load = Module._load;
    const spy = vi.spyOn(Module, '_load');
    spy.mockImplementation((name, ...rest) => load(name === 'sharp' ? 'sharp-is-not-installed' : name, ...rest));
    onTestFinished(() => spy.mockRestore());
    vi.resetModules();
    const { readImage } = await import('../src/images/read-image.ts');
    await expect(readImage('any.png')).rejects.toThrow(/^Reading PNG and JPEG files needs .* npm install sharp$/);
  });
});

describe('imageFolder', async () => {
  const png = await raw([10], 1, 1).png().toBuffer();

  test('labels by folder, in any letter case and at any depth, and ignores strays', async () => {
    const pictures = ['Zebra/1.JPG', 'cat/a.png', 'cat/old/b.Jpeg', 'e\u0301lan/c.PNG'];
    const strays = ['cat/notes.txt', 'labels/all.csv', 'cover.png'];
    const hidden = ['cat/._a.png', 'cat/Thumbs.db', '.ipynb_checkpoints/a.png', '__MACOSX/cat/a.png'];
    const folder = folderOf(Object.fromEntries([...pictures, ...strays, ...hidden].map((name) => [name, png])));
    symlinkSync(join(folder, 'Zebra'), join(folder, 'horse'));
    const dataset = await imageFolder(folder, { size: 2, channels: 1 });
    expect(dataset.classes).toEqual(['Zebra', 'cat', 'horse', '\u00e9lan']);
    expect(dataset.ignored.map((file) => relative(folder, file))).toEqual(strays);
    expect(await collect(new DataLoader(dataset))).toEqual([
      {
        x: { data: new Uint8Array(20).fill(10), shape: [5, 2, 2, 1] },
        y: { data: Float32Array.of(0, 1, 1, 2, 3), shape: [5] },
      },
    ]);
  });

  test('given classes keep their labels when some are absent', async () => {
    const folder = folderOf({ 'dog/1.png': png });
    expect((await imageFolder(folder, { classes: ['cat', 'dog'] })).labels).toEqual([1]);
    await expect(imageFolder(folder, { classes: ['cat'] })).rejects.toThrow(/dog is none of the classes cat/);
  });

  const foldersOf = (...folders) => folderOf(Object.fromEntries(folders.map((name) => [`${name}/1.png`, png])));

  test.each([
    ['train', 'test'],
    ['Training', 'Validation'],
    ['seg_train', 'seg_val'],
    ['train2017', 'holdout'],
  ])('beside %s, a folder %s that lacks a class keeps the labels of the others', async (train, held) => {
    const root = foldersOf(`${train}/ant`, `${train}/bee`, `${train}/cat`, `${held}/ant`, `${held}/cat`);
    expect(await imageFolder(join(root, held))).toMatchObject({ classes: ['ant', 'bee', 'cat'], labels: [0, 2] });
  });

  test('a held-out folder follows only its own training folder, and may have no class more', async () => {
    const root = foldersOf(
      ...['a_train/bee', 'a_train/cat', 'b_train/ant', 'b_train/bee', 'b_train/cat'],
      ...['b_test/cat', 'test/cat', 'a_val/ant', 'a_val/bee', 'flowers_test/rose', 'pets/cat'],
    );
    const labels = async (name) => (await imageFolder(join(root, name))).labels;
    expect([await labels('b_test'), await labels('flowers_test'), await labels('pets')]).toEqual([[2], [0], [0]]);
    await expect(labels('test')).rejects.toThrow(/a_train or .*b_train, whose classes differ/);
    await expect(labels('a_val')).rejects.toThrow(/ant is none of the training folder's classes bee, cat/);
  });

  test('a broken file is named with its index', async () => {
    const dataset = await imageFolder(folderOf({ 'cat/1.png': png, 'cat/2.png': 'text' }));
    await expect(collect(new DataLoader(dataset))).rejects.toThrow(/^Sample 1 failed: Cannot read .*2.png/);
  });

  test('names a wrong layout, a class that would be lost, a loop of links and a bad option', async () => {
    await expect(imageFolder(folderOf({ '1.png': png }))).rejects.toThrow(/no class folders/);
    await expect(imageFolder(folderOf({ 'a/1.png': png, 'b/1.HEIC': '' }))).rejects.toThrow(/class "b" has no PNG/);
    const folder = folderOf({ 'a/1.png': png });
    await expect(imageFolder(join(folder, 'none'))).rejects.toThrow(/Cannot list the pictures.*ENOENT/);
    await expect(imageFolder(folder, { channels: 2 })).rejects.toThrow(/channels must be one of 1, 3/);
    await expect(imageFolder(folder, { size: [2] })).rejects.toThrow(/\[height, width\]/);
    symlinkSync(folder, join(folder, 'a', 'loop'));
    await expect(imageFolder(folder)).rejects.toThrow(/link to a folder above it/);
  });
});

test.each([1, 2, 3, 4, 5, 9])('resizing bytes blends each of %i channels by itself', (channels) => {
  const data = Uint8Array.from(range(13 * 7 * channels), (at) => (at * 7919) % 256);
  const channelOf = (values, channel) => values.filter((_, at) => at % channels === channel);
  const resized = resizeImage({ data, shape: [13, 7, channels] }, [5, 11]).data;
  for (const channel of range(channels)) {
    const alone = resizeImage({ data: channelOf(data, channel), shape: [13, 7] }, [5, 11]);
    expect(channelOf(resized, channel)).toEqual(alone.data);
  }
});

test('imagesWithMasks pairs files by name, and refuses a mask that is missing or of another size', async () => {
  const grey = (value, width = 2) => raw(Array(width).fill(value), 1, width).toColourspace('b-w').png().toBuffer();
  const files = {
    'x/a.PNG': grey(10),
    'x/b.png': grey(20),
    'y/0.png': grey(9),
    'y/a.png': grey(1),
    'y/b.png': grey(2, 3),
  };
  const folder = folderOf(
    Object.fromEntries(await Promise.all(Object.entries(files).map(async ([name, file]) => [name, await file]))),
  );
  const dataset = await imagesWithMasks(join(folder, 'x'), join(folder, 'y'), { channels: 1 });
  expect(await dataset.get(0)).toEqual({
    x: { data: Uint8Array.of(10, 10), shape: [1, 2, 1] },
    y: { data: Uint8Array.of(1, 1), shape: [1, 2] },
  });
  await expect(dataset.get(1)).rejects.toThrow(/b.png has 2 x 1 pixels .* has 3 x 1/);
  await expect(imagesWithMasks(join(folder, 'y'), join(folder, 'x'))).rejects.toThrow(/0.png has no mask/);
});

describe('imageTransform', () => {
  /** The distinct results over 300 copies of a picture, stored as IDX stores them. */
  function outcomes(data, shape, options) {
    const copies = data.constructor.from(range(300).flatMap(() => [...data]));
    const dataset = inMemory({ x: { data: copies, shape: [300, ...shape] } });
    const loader = new DataLoader(dataset, { batchSize: 1, transform: imageTransform(options) });
    return [...new Set(Array.from(loader, ({ x }) => `${x.shape.slice(1).join('x')}: ${x.data.join(' ')}`))].sort();
  }

  test('scales bytes to [0, 1] and normalizes each channel', () => {
    expect(outcomes(Uint8Array.of(0, 255), [1, 2], {})).toEqual(['1x2x1: 0 1']);
    expect(outcomes(Uint8Array.of(0, 255), [1, 1, 2], { mean: [1, 0.5], std: [2, 0.25] })).toEqual(['1x1x2: -0.5 2']);
  });

  test('flips pixels, not channels', () => {
    const flipped = outcomes(Float32Array.of(1, 2, 3, 4), [1, 2, 2], { randomFlip: true });
    expect(flipped).toEqual(['1x2x2: 1 2 3 4', '1x2x2: 3 4 1 2']);
  });

  test('crops at every place, padding included, or in the middle', () => {
    const windows = ['0 0 0 1', '0 0 1 2', '0 0 2 0', '0 1 0 3', '0 3 0 0', '1 2 3 4', '2 0 4 0', '3 4 0 0', '4 0 0 0'];
    const cropped = outcomes(Float32Array.of(1, 2, 3, 4), [2, 2], { randomCrop: 2, padding: 1 });
    expect(cropped).toEqual(windows.map((values) => `2x2x1: ${values}`));
    expect(outcomes(Float32Array.from(range(12)), [3, 4], { centerCrop: [1, 2] })).toEqual(['1x2x1: 5 6']);
  });

  test('refuses what does not fit', () => {
    expect(() => outcomes(Uint8Array.of(1), [1, 1], { randomCrop: 2 })).toThrow(/2 x 2 does not fit in 1 x 1/);
    expect(() => outcomes(Uint8Array.of(1), [1, 1], { mean: [0, 0, 0] })).toThrow(/mean has 3 values/);
    expect(() => outcomes(Uint8Array.of(1), [1], {})).toThrow(/needs an x of \[height, width\]/);
    expect(() => imageTransform({ padding: 2 })).toThrow(/Pass randomCrop/);
    expect(() => imageTransform({ std: 0 })).toThrow(/above 0/);
  });
});
