import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import type { Browser, Page } from 'puppeteer-core';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../../tooling/test-tools/src/browsers.ts';
import * as inNode from './fixtures/in-browser.ts';

// A software adapter is slow to compile shaders, so `check:browser` runs the one test that takes this.
const device = process.env.X_TRAIN_TEST_DEVICE ?? 'auto';
const launch = findBrowser('Chromium', { webGpu: device === 'gpu' });
const runtime = fileURLToPath(new URL('../../executor-onnx/node_modules/onnxruntime-web/dist', import.meta.url));
const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 4));

describe.skipIf(!launch)('in a page', () => {
  const site = mkdtempSync(join(tmpdir(), 'x-train-site-'));
  const server = createServer(async ({ url }, response) => {
    // As many servers do, it answers an unknown path with the application's page.
    const bytes = await readFile(join(site, url!)).catch(() => undefined);
    response.setHeader('content-type', !bytes ? 'text/html' : /\.m?js$/.test(url!) ? 'text/javascript' : 'text/plain');
    response.end(bytes ?? '<!doctype html>');
  });
  let browser: Browser;
  let page: Page;
  let origin: string;

  async function open(): Promise<Page> {
    const opened = await browser.newPage();
    await opened.goto(origin);
    return opened;
  }
  const call = (name: keyof typeof inNode, args: unknown[] = [], on = page) =>
    on.evaluate(`import('/in-browser.js').then((program) => program.${name}(...${JSON.stringify(args)}))`);

  beforeAll(async () => {
    // It fails on any import of Node's modules.
    const entryPoints = [fileURLToPath(new URL('fixtures/in-browser.ts', import.meta.url))];
    const settings = {
      bundle: true,
      minify: true,
      format: 'esm',
      conditions: ['@x/source'],
      loader: { '.wasm': 'binary' },
    };
    await build({ entryPoints, outdir: site, ...settings });
    symlinkSync(runtime, join(site, 'onnxruntime-web'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${server.address().port}`;
    browser = await launch!();
    page = await open();
  });
  afterAll(async () => {
    await browser?.close();
    server.close();
    rmSync(site, { recursive: true });
  });

  test('has every name that Node has, and says which need Node', async () => {
    expect(await call('names')).toEqual(inNode.names());
    for (const [name, message] of Object.entries(await call('refusals'))) {
      expect(message).toMatch(new RegExp(`${name} needs Node, and this is a browser\\. \\w`));
    }
  });

  test("stock layers and initializers make Node's draws", async () => {
    const expected = Object.entries(await inNode.draws()).map(([name, values]) => [name, closeTo(values)]);
    expect(await call('draws')).toEqual(Object.fromEntries(expected));
  });

  test("trains to Node's weights, leaks nothing, and lets timers run", async () => {
    expect(await call('train')).toMatchObject({ leaked: 0, weights: closeTo((await inNode.train()).weights) });
    expect(await call('trainUntilTimer')).toBe('aborted');
  });

  test('keeps a second tab out, and after a reload ends with the bits of an unbroken run', async () => {
    await call('train', [{ dir: 'runs/a', hangAt: 8 }]);
    const second = await open();
    await expect(call('train', [{ dir: './runs/a/' }], second)).rejects.toThrow('Another tab or worker is using');
    await second.close();

    await page.reload();
    const resumed = await call('train', [{ dir: 'runs/a' }]);
    expect(resumed.iterations).toEqual([7, 8, 9, 10, 11, 12]);
    const unbroken = await call('train', [{ dir: 'runs/ab' }]);
    expect(unbroken.iterations).toHaveLength(12);
    expect([resumed.weights, resumed.best]).toEqual([unbroken.weights, unbroken.best]);
  });

  test(`on the device ${device}, resumes to Node's weights with accumulation, averages and the best weights`, async () => {
    const run = { device, dir: device, isElaborate: true };
    await call('train', [{ ...run, hangAt: 8 }]);
    await page.reload();
    expect(await call('train', [run])).toMatchObject({
      provider: device === 'gpu' ? 'webgpu' : 'wasm',
      isCompiled: true,
      iterations: [7, 8, 9, 10, 11, 12],
      weights: closeTo((await inNode.train({ isElaborate: true }))!.weights),
    });
  }, 600_000);

  test.runIf(device === 'gpu')(
    "on the device gpu, finds ONNX Runtime where Vite's development server has it, beside an installed package",
    async () => {
      const own = 'node_modules/@x/executor-onnx/dist/browser';
      for (const folder of [own, 'node_modules/onnxruntime-web']) mkdirSync(join(site, folder), { recursive: true });
      symlinkSync(join(site, 'in-browser.js'), join(site, own, 'index.js'));
      symlinkSync(runtime, join(site, 'node_modules/onnxruntime-web/dist'));
      const other = await open();
      expect(await other.evaluate(`import('/${own}/index.js').then((program) => program.provider('gpu'))`)).toBe(
        'webgpu',
      );
      await other.close();
    },
  );

  test('loads a model of our layers that Node saved, and keeps a copy', async () => {
    await inNode.saveOwnLayers(join(site, 'model'));
    const expected = closeTo(await inNode.predictWith(join(site, 'model')));
    expect(await call('predictWith', [`${origin}/model/`])).toEqual(expected);
    expect(await call('predictWith', ['/model', 'copy'])).toEqual(expected);
    expect(await call('predictWith', ['copy'])).toEqual(expected);
    await expect(call('predictWith', ['absent'])).rejects.toThrow('Cannot load absent: There is no such file');
  });

  test.each(['keras', 'h5'])('reads a .%s file, and writes and reads ONNX', async (extension) => {
    const fixture = fileURLToPath(
      new URL('../../tfjs-backend/test/keras-files/fixtures/keras-3/pictures', import.meta.url),
    );
    const { inputs, outputs } = JSON.parse(await readFile(`${fixture}.json`, 'utf8'));
    await writeFile(join(site, `net.${extension}`), gunzipSync(await readFile(`${fixture}.${extension}.gz`)));
    expect(await call('convert', [`/net.${extension}`, inputs[0]])).toEqual(closeTo(outputs[0].flat(Infinity)));
  });

  test('reads a table from its server', async () => {
    await writeFile(join(site, 'sizes.csv.gz'), gzipSync('name,size\r\na,1.5\r\nb,2.5\r\n'));
    await writeFile(join(site, 'latin.csv'), Buffer.from('name,size\n\xe9,1\n', 'latin1'));
    expect(await call('sizesIn', ['sizes.csv.gz'])).toEqual([1.5, 2.5]);
    await expect(call('sizesIn', ['latin.csv'])).rejects.toThrow('is not UTF-8 text');
  });
});
