import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../tooling/test-tools/src/browsers.ts';
import { scratchDir, testsWebGpu } from '../../../tooling/test-tools/src/index.ts';
import { train } from './fixtures/on-webgpu.ts';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

test.skipIf(!testsWebGpu)(
  "a page's WebGPU trains to Node's weights, through a reload",
  { timeout: 400_000 },
  async () => {
    const site = scratchDir();
    await build({
      loader: { '.wasm': 'binary' },
      entryPoints: [pathOf('fixtures/on-webgpu.ts')],
      outdir: site,
      bundle: true,
      format: 'esm',
      conditions: ['@x/source'],
    });
    const server = createServer(async ({ url }, response) => {
      const folder = url!.startsWith('/onnxruntime-web/')
        ? pathOf('../../executor-onnx/node_modules/onnxruntime-web/dist')
        : site;
      const bytes = await readFile(join(folder, basename(url!))).catch(() => undefined);
      response.setHeader('content-type', bytes ? 'text/javascript' : 'text/html').end(bytes ?? '<!doctype html>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const browser = await findBrowser('Chromium', { webGpu: true })!();
    onTestFinished(() => browser.close().then(() => void server.close()));
    const page = await browser.newPage();
    const trainInPage = async (stopAt?: number) => {
      await page.goto(`http://127.0.0.1:${server.address().port}`);
      return page.evaluate(`import('/on-webgpu.js').then(({ train }) => train('gpu', 'run', ${stopAt}))`);
    };

    expect(await trainInPage(3)).toMatchObject({
      provider: 'webgpu',
      refusal: expect.stringContaining('await readBack()'),
    });
    const { values, badLabel } = await train('cpu');
    expect(badLabel).toMatch(/label/i);
    expect(await trainInPage()).toMatchObject({
      iterations: 7,
      badLabel,
      values: values.map((value) => expect.closeTo(value, 3)),
    });
  },
);
