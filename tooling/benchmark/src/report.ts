// Times how long the largest usual reports take to build and to open.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CsvLogger, writeReport } from '@x/train';
import type { Browser } from 'puppeteer-core';
import { findBrowser } from '../../test-tools/src/browsers.ts';
import { median } from './timing.ts';

const PAGES = [
  { name: '1 run of 1,000,000 steps', runs: 1, steps: 1_000_000 },
  { name: '100 runs of 10,000 steps', runs: 100, steps: 10_000 },
];
const EPOCHS = 20;
const ALL_DRAWN = "document.querySelector('.chart .plot') && !document.querySelector('.sized:empty')";

function logRun(root: string, run: number, steps: number): void {
  const logger = new CsvLogger({ dir: root });
  const lr = 0.1 ** (1 + 3 * Math.random());
  logger.logHyperparams({ lr, width: 32 << (run % 4), optimizer: run % 2 ? 'sgd' : 'adamw' });
  for (let step = 1; step <= steps; step++) {
    const [loss, epoch] = [(0.5 + Math.random()) * Math.exp((-4 * step) / steps), (step * EPOCHS) / steps];
    logger.logMetrics({ 'train/loss': loss, lr: lr * (1 - step / steps) }, step);
    if (epoch % 1 === 0)
      logger.logMetrics({ epoch, 'train/epoch_loss': loss, 'val/loss': loss, 'val/accuracy': 1 - loss }, step);
  }
  logger.finalize('success');
}

/** Until a screenshot of a window that is tall enough for every chart, so that painting counts. */
async function secondsToOpen(browser: Browser, file: string): Promise<number> {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 1800 });
  const start = performance.now();
  await page.goto(pathToFileURL(file).href);
  await page.waitForFunction(ALL_DRAWN);
  await page.screenshot({ type: 'jpeg' });
  const seconds = (performance.now() - start) / 1000;
  await page.close();
  return seconds;
}

const rows: Record<string, Record<string, number>> = {};
for (const { name, runs, steps } of PAGES) {
  const dir = mkdtempSync(join(tmpdir(), 'x-train-bench-'));
  const file = join(dir, 'report.html');
  for (let run = 0; run < runs; run++) logRun(dir, run, steps);
  const start = performance.now();
  writeReport([dir], file);
  const row: Record<string, number> = { 'build, s': (performance.now() - start) / 1000, MB: statSync(file).size / 1e6 };
  for (const browserName of ['Chromium', 'Firefox'] as const) {
    const browser = await findBrowser(browserName)?.();
    if (!browser) continue;
    const times: number[] = [];
    for (let pass = 0; pass < 5; pass++) times.push(await secondsToOpen(browser, file));
    row[`${browserName}, s`] = median(times);
    await browser.close();
  }
  rows[name] = Object.fromEntries(Object.entries(row).map(([column, value]) => [column, Number(value.toPrecision(2))]));
  rmSync(dir, { recursive: true });
}
console.table(rows);
