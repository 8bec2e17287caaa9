import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { CsvLogger, LoggerGroup, ReportLogger } from '../src/index.ts';
import { chartsOf, reportCommand } from './report-support.ts';
import { logSteps, range } from './support.ts';

const executablePath = findTool('chromium');

describe.skipIf(!executablePath)('the report in Chromium, offline', () => {
  let browser, page;
  const problems = [];

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
    page = await browser.newPage({ offline: true });
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.isNavigationRequest() || problems.push(request.url()));
  });
  afterEach(() => expect(problems.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  async function open(file, width = 1280) {
    await page.setViewportSize({ width, height: 900 });
    await page.goto(pathToFileURL(file).href);
    await page.waitForFunction(() => !document.querySelector('.plot:empty'));
  }

  async function openRun(log, { width, title } = {}) {
    const file = join(scratchDir(), 'report.html');
    const logger = new ReportLogger({ file, title });
    log(logger);
    logger.finalize('success');
    await open(file, width);
    return file;
  }

  const texts = (selector) => page.locator(selector).allTextContents();
  const legend = () => texts('.chart:first-child .u-series:not(.band) :is(.u-label, .u-value)');

  /** How many pixels of a colour the first chart has. */
  const pixelsOf = (color) =>
    page.evaluate((color) => {
      const canvas = document.querySelector('canvas');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const isNear = (i) => color.every((level, channel) => Math.abs(data[i + channel] - level) < 8);
      return data.filter((alpha, i) => i % 4 === 3 && alpha > 100 && isNear(i - 3)).length;
    }, color);
  const [BLUE, ORANGE] = [
    [0x25, 0x63, 0xeb],
    [0xea, 0x58, 0x0c],
  ];

  function logTraining(logger) {
    logger.logHyperparams({ optimizer: { lr: 0.1 } });
    logSteps(logger, 0, 101, (step) => ({ lr: 0.1, 'train/loss': 200 - step }));
    for (const step of [0, 50, 100]) logger.logMetrics({ 'val/accuracy': step / 200, 'val/loss': 300 - step }, step);
    const counts = [
      [5, 1],
      [2, 7],
    ];
    logger.logConfusionMatrix('val/confusion', counts, { labels: ['cat', 'dog'] });
  }

  test('shows curves, latest values, hyperparameters and the confusion matrix', async () => {
    await openRun(logTraining);
    expect(await texts('.status, h2')).toEqual([
      'success',
      'loss',
      'accuracy',
      'lr',
      'Hyperparameters',
      'val/confusion',
    ]);
    expect(await texts('dd')).toEqual(['100', '200', '0.5', '0.1']);
    expect(await texts('#hyperparams :is(th, td)')).toEqual(['optimizer/lr', '0.1']);
    expect(await texts('.matrix tbody :is(th, td)')).toEqual(['cat', '5', '1', 'dog', '2', '7']);
    expect(Math.min(await pixelsOf(BLUE), await pixelsOf(ORANGE))).toBeGreaterThan(200);
    expect(await legend()).toEqual(['step', '', 'train', '100', 'val', '200']);
  });

  test.each([false, true])('reads the values under the pointer (log scale: %s)', async (logScale) => {
    await openRun(logTraining);
    await page.getByLabel('log scale').first().setChecked(logScale);
    await page.locator('.u-over').first().hover();
    await expect.poll(legend, { timeout: 20_000 }).toEqual(['step', '50', 'train', '150', 'val', '250']);
  });

  test('fits a phone', async () => {
    await openRun(logTraining, { width: 360, title: 'long'.repeat(50) });
    const spilling = await page.$$eval(
      'html, section',
      (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length,
    );
    expect(spilling).toBe(0);
  });

  test("keeps users' text as text", async () => {
    const text = '</script></title><!--"\'><b id="injected">&amp;$&';
    const file = join(scratchDir(), 'report.html');
    const logger = new ReportLogger({ file, title: text });
    logSteps(logger, 0, 3, (step) => ({ [text]: step || NaN }));
    logger.logHyperparams({ [text]: text });
    logger.logConfusionMatrix(text, [[1]], { labels: [text] });
    logger.finalize(text);
    await open(file);
    expect(await page.locator('#injected').count()).toBe(0);
    const places = 'title, h1, .status, dt, .chart h2, #hyperparams :is(th, td), .matrix :is(h2, th)';
    expect([...(await texts(places)), (await legend())[2]]).toEqual(Array(11).fill(text));
  });

  test('draws a run that diverged, in both scales', async () => {
    await openRun((logger) =>
      logSteps(logger, 0, 400, (step) => ({ 'train/loss': 10 ** step, nan: NaN, zero: 0, tiny: step * 5e-324 })),
    );
    expect(await texts('.warning')).toEqual([
      'train: 91 NaN or infinite, the first at step 309',
      'nan: 400 NaN or infinite, the first at step 0',
    ]);
    expect(await pixelsOf(BLUE)).toBeGreaterThan(200);
    for (const box of await page.getByLabel('log scale').all()) await box.click();
    expect(await pixelsOf(BLUE)).toBeGreaterThan(200);
    expect((await legend()).at(-1)).toBe('Infinity');
  });

  test('shows many classes as a picture', async () => {
    const identity = range(0, 300).map((row) => range(0, 300).map((column) => +(row === column)));
    await openRun((logger) => logger.logConfusionMatrix('confusion', identity));
    expect(await page.$eval('.matrix img', (image) => image.naturalWidth)).toBe(300);
  });

  test('reloads while the run goes on', async () => {
    const file = join(scratchDir(), 'report.html');
    const logger = new ReportLogger({ file, refreshSeconds: 1 });
    logSteps(logger, 0, 2);
    logger.save();
    await open(file);
    expect(await texts('.status, dd')).toEqual(['running', '1']);
    logSteps(logger, 2, 5);
    logger.finalize('aborted');
    await page.getByText('aborted').waitFor();
    expect(await texts('dd')).toEqual(['4']);
  });

  test('is a small page with a million points, and keeps a single spike', async () => {
    const saveDir = scratchDir();
    const file = join(saveDir, 'live.html');
    const logger = new LoggerGroup([new CsvLogger({ saveDir }), new ReportLogger({ file })]);
    logSteps(logger, 0, 1e6, (step) => ({ 'train/loss': step === 654_321 ? 50 : 1 + (step % 2) }));
    logger.finalize('success');
    await open(file);
    expect(await pixelsOf(BLUE)).toBeGreaterThan(200);
    expect(statSync(file).size).toBeLessThan(150_000);
    const { steps, values, min, max } = chartsOf(file)[0].lines[0];
    expect([steps.length <= 1025, steps.at(-1), values[0], min[0], max[0]]).toEqual([true, 999_999, 1.5, 1, 2]);
    expect(Math.abs(steps[max.indexOf(50)] - 654_321)).toBeLessThan(1024);

    await reportCommand(saveDir, 'logs');
    expect(chartsOf(join(saveDir, 'report.html'))).toEqual(chartsOf(file));
  });

  test("compares several runs' folders", async () => {
    const cwd = scratchDir();
    for (const [name, lr] of Object.entries({ 'a/slow': 1, 'b/<fast>': 3 })) {
      const logger = new CsvLogger({ saveDir: cwd, name });
      logger.logHyperparams({ lr, seed: 0 });
      logSteps(logger, 0, 10, (step) => ({ 'val/loss': 30 - step * lr }));
      logger.logConfusionMatrix('confusion', [[lr]]);
      logger.save();
    }
    const { output } = await reportCommand(cwd, 'a', 'b', 'a/slow', '--out', 'pages/all.html', '--title', 'Rates');
    expect(output).toBe('Wrote pages/all.html from 2 runs.\n');
    await open(join(cwd, 'pages/all.html'));
    expect(await legend()).toEqual(['step', '', 'a/slow', '21', 'b/<fast>', '3']);
    expect(Math.min(await pixelsOf(BLUE), await pixelsOf(ORANGE))).toBeGreaterThan(200);
    expect(await texts('h1, #latest tbody td, .differs > *')).toEqual(['Rates', '21', '3', 'lr', '1', '3']);
    expect(await texts('.matrix h2')).toEqual(['confusion · a/slow', 'confusion · b/<fast>']);
  });
});
