// Part of `check:browser`. It bundles the built packages with Vite, as a user's project does.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build, createLogger, preview } from 'vite';
import { findBrowser } from '../../../tooling/test-tools/src/browsers.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const outDir = mkdtempSync(join(tmpdir(), 'x-train-playground-'));
const warnings: string[] = [];
const customLogger = { ...createLogger('error'), warn: (message: string) => void warnings.push(message) };
await build({ root, customLogger, build: { outDir, emptyOutDir: true, reportCompressedSize: false } });

const server = await preview({ root, logLevel: 'error', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
const launch = findBrowser('Chromium', { webGpu: true });
assert(launch, 'Install Chromium.');
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]).then(() => rmSync(outDir, { recursive: true })));

const page = await browser.newPage();
page.setDefaultTimeout(400_000);
await page.setViewport({ width: 1100, height: 820 });
const textOf = (id: string) => page.$eval(`#${id}`, (element) => element.textContent!);

/** Waits for the status line to match, and gives the number that the pattern captures. */
async function statusShows(pattern: RegExp): Promise<number> {
  const handle = await page.waitForFunction(
    (source) => {
      const { className, textContent } = document.getElementById('status')!;
      if (className === 'error') throw new Error(textContent!);
      return new RegExp(source).exec(textContent!);
    },
    { polling: 'mutation' },
    pattern.source,
  );
  return Number((await handle.jsonValue())![1]);
}

async function openOn(device: string): Promise<void> {
  await page.goto(`${server.resolvedUrls!.local[0]}?device=${device}`);
}

async function draw(points: number[][]): Promise<void> {
  const pad = (await (await page.$('#pad'))!.boundingBox())!;
  for (const [index, [x, y]] of points.entries()) {
    await page.mouse.move(pad.x + x! * pad.width, pad.y + y! * pad.height);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

test("the bundle has nothing of Node's", () => {
  assert.deepEqual(
    warnings.filter((warning) => /externalized/.test(warning)),
    [],
  );
  const scripts = readdirSync(join(outDir, 'assets')).filter((name) => name.endsWith('.js'));
  assert(scripts.length >= 2);
  const imports = /(from|import|require)\s*\(?["'`]node:|browser-external/;
  const importsNode = (name: string) => imports.test(readFileSync(join(outDir, 'assets', name), 'utf8'));
  assert.deepEqual(scripts.filter(importsNode), []);
});

test('resumes after a reload, and reaches 0.95 on WebAssembly', async () => {
  await openOn('cpu');
  await statusShows(/epoch [2-9] of/);
  await page.reload();
  assert((await statusShows(/Resumed from step (\d+)/)) > 0);
  await statusShows(/^Done/);
  assert.match(await textOf('executor'), /WebAssembly, compiled/);
  const accuracy = parseFloat(await textOf('accuracy')) / 100;
  assert(accuracy >= 0.95, `The accuracy is ${accuracy}.`);
  assert.equal((await page.$$('#accuracy-chart circle')).length, 10);
});

test('reads digits that are drawn with the mouse', async () => {
  const oval = Array.from({ length: 17 }, (_, i) => [0.5 + 0.2 * Math.sin(i * 0.4), 0.5 - 0.3 * Math.cos(i * 0.4)]);
  const zigzag = [
    [0.3, 0.3],
    [0.45, 0.2],
    [0.6, 0.3],
    [0.55, 0.5],
    [0.3, 0.8],
    [0.7, 0.8],
  ];
  for (const [digit, points] of Object.entries({ 0: oval, 2: zigzag })) {
    await page.click('#clear');
    await draw(points);
    await page.waitForFunction(() => document.getElementById('digit')!.textContent !== '?');
    assert.equal(await textOf('digit'), digit);
  }
});

test('takes steps on WebGPU, pauses, and resumes at that step', async () => {
  await openOn('gpu');
  await statusShows(/step ([3-9]|\d\d)/);
  await page.click('#toggle');
  const step = await statusShows(/^Paused.* step (\d+)/);
  assert.match(await textOf('executor'), /WebGPU, compiled/);
  assert(Number(await textOf('loss')) < 2.3);
  await page.reload();
  assert.equal(await statusShows(/Resumed from step (\d+)/), step);
});
