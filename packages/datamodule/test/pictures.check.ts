import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { imageTransform, readImage, resizeImage } from '../src/images/index.ts';
import { RESIZE_WASM } from '../src/images/resize-wasm.ts';
import { DataLoader } from '../src/index.ts';
import { compileResize } from '../wasm/compile.ts';
import { runPython } from './python.ts';
import { range } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'pictures-'));
afterAll(() => rmSync(folder, { recursive: true }));
const python = await runPython('pictures.py', folder);

const distance = (actual, expected) =>
  actual.length === expected.length ? Math.max(...expected.map((value, at) => Math.abs(value - actual[at]))) : NaN;
const apply = (options, sample, count = 1) => [
  ...new DataLoader(Array(count).fill(sample), { batchSize: 1, transform: imageTransform(options) }),
];
const x = { data: Uint8Array.from(python.pixels), shape: [37, 52, 3] };

test("resizing gives Pillow's bytes, with every filter and fit", async () => {
  expect(python.resized.length).toBeGreaterThan(400);
  for (const { file, options, pixels } of python.resized) {
    expect.soft(distance((await readImage(file, options)).data, pixels), file + JSON.stringify(options)).toBe(0);
  }
});

test('the module that resizes is what its source compiles to', () => {
  expect(RESIZE_WASM, 'Run build:wasm in packages/datamodule.').toBe(compileResize());
});

test("resizing floats gives torchvision's values", () => {
  const floats = { ...x, data: Float32Array.from(x.data, (value) => value / 255) };
  expect(distance(resizeImage(floats, [15, 70], { filter: 'bilinear' }).data, python.floatsResized)).toBeLessThan(1e-5);
});

test.each(python.transformed)("the picture and the mask are torchvision's for $options", ({ options, ...expected }) => {
  const [batch] = apply(options, { x, y: { data: Uint8Array.from(python.labels), shape: [37, 52] } });
  expect(distance(batch.x.data, expected.x)).toBeLessThan(1e-5);
  expect([...batch.y.data]).toEqual(expected.y);
});

/** The greatest gap between the distributions of two samples, as in the Kolmogorov-Smirnov test. */
function expectSameDistributions(ours, theirs) {
  const shareUpTo = (rows, column, most) => rows.filter((row) => row[column] <= most).length / rows.length;
  for (const column of range(4)) {
    const gaps = range(48).map((most) => Math.abs(shareUpTo(ours, column, most) - shareUpTo(theirs, column, most)));
    // Two samples of 3,000 from one distribution differ by more once in a thousand times.
    expect(Math.max(...gaps)).toBeLessThan(0.05);
  }
}

function rectangleBetween(first, last) {
  const [top, left] = [Math.floor(first / 48), first % 48];
  return [top, left, Math.floor(last / 48) - top + 1, (last % 48) - left + 1];
}

test("random rectangles are distributed as torchvision's", () => {
  const places = { data: Float32Array.from(range(30 * 48)), shape: [30, 48] };
  const crops = apply({ randomResizedCrop: [30, 48], filter: 'nearest' }, { x: places }, 3000);
  expectSameDistributions(
    crops.map(({ x }) => rectangleBetween(x.data[0], x.data.at(-1))),
    python.crops,
  );
  const erased = apply({ randomErasing: { p: 1 }, mean: -1 }, { x: places }, 3000).filter(({ x }) =>
    x.data.includes(0),
  );
  expectSameDistributions(
    erased.map(({ x }) => rectangleBetween(x.data.indexOf(0), x.data.lastIndexOf(0))),
    python.erased,
  );
});
