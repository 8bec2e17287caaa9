/* global getComputedStyle */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { ReportLogger } from '../../src/index.ts';
import { fixture, logSteps, range } from '../support.ts';
import { pageOfRuns, reportCommand } from './support.ts';
import { chart, inBrowser } from './tab.ts';

const VAL_LOSS = chart('val/loss');

/** A run whose loss falls to `result` and then rises by 1. */
const trial = (params, result, status) => (logger) => {
  logger.logHyperparams({ seed: 0, ...params });
  logSteps(logger, 1, 5, (step) => ({
    epoch: step,
    'val/loss': result + Math.abs(3 - step),
    'val/accuracy': step / result,
  }));
  logger.logConfusionMatrix('confusion', [[result || 0]]);
  return status;
};

const sweepPage = () =>
  pageOfRuns({
    'run-1': trial({ lr: 0.1, optimizer: '<b>sgd' }, 10, 'pruned'),
    'run-2': trial({ lr: 0.001, optimizer: 'adam' }, 9),
    'run-3': trial({ lr: 0.01, optimizer: 'adam' }, 2),
    'run-10': trial({ lr: 1 }, NaN, 'failed'),
  });

inBrowser('a comparison', (tab) => {
  const order = () => tab.see('#runs tbody th');

  test("shows each run's status, and sorts by any column", async () => {
    await tab.open(sweepPage());
    expect(await tab.texts('#runs .status')).toEqual(['pruned', 'success', 'success', 'failed']);
    expect(await tab.texts('#hyperparams th')).toEqual(['seed']);
    await tab.page.click('#runs summary');
    await tab.see('details[open] p').toEqual(['Ended at step 4.']);
    const orders = {
      Status: [
        [10, 1, 2, 3],
        [2, 3, 1, 10],
      ],
      Run: [
        [1, 2, 3, 10],
        [10, 3, 2, 1],
      ],
      'Best val/loss': [
        [3, 2, 1, 10],
        [1, 2, 3, 10],
      ],
      lr: [
        [2, 3, 1, 10],
        [10, 1, 3, 2],
      ],
      optimizer: [
        [1, 2, 3, 10],
        [2, 3, 1, 10],
      ],
      'val/accuracy': [
        [1, 2, 3, 10],
        [3, 2, 1, 10],
      ],
    };
    for (const [heading, directions] of Object.entries(orders)) {
      for (const ids of directions) {
        await tab.clickText('#runs thead button', heading);
        await order().toEqual(ids.map((id) => `run-${id}`));
      }
    }
  });

  test('hides a run on the whole page', async () => {
    await tab.open(sweepPage());
    await tab.clickText('#runs tbody label', 'run-1');
    await tab.clickText(`${VAL_LOSS} .legend span`, 'run-10');
    await tab.soon(() => tab.attributes('.drawing .curve', 'data-line')).toEqual(['run-2', 'run-3', 'run-2', 'run-3']);
    expect(new Set(await tab.attributes('.trial', 'data-run'))).toEqual(new Set(['run-2', 'run-3']));
    expect(await tab.texts('.matrix option, .matrix tbody td, .note')).toEqual(['run-2', 'run-3', '9']);
    await tab.page.click('#runs .card-head input');
    await tab.see('.matrix option').toHaveLength(4);
    await tab.page.click('#runs .card-head input');
    await tab.see('.curve, .trial, .matrix').toEqual([]);
  });

  test('plots each hyperparameter that differs against the result', async () => {
    await tab.open(sweepPage());
    expect(await tab.texts('#sweep :is(figcaption, .note)')).toEqual([
      'Not drawn: 1 run with no finite result',
      'lr',
      'optimizer',
    ]);
    expect(await tab.texts('#sweep text.x')).toEqual(['0.001', '0.01', '0.1', '<b>sgd', 'adam']);
    const dots = await tab.page.$$eval('[aria-label=lr] .trial', (all) =>
      all.map((dot) => dot.getBoundingClientRect().toJSON()),
    );
    // On a log scale the three rates are evenly spaced, and the results are 9, 2 and 10.
    expect(dots[1].x - dots[0].x).toBeCloseTo(dots[2].x - dots[1].x, 0);
    expect((dots[1].y - dots[0].y) / (dots[1].y - dots[2].y)).toBeCloseTo(7 / 8, 2);
    expect(await tab.attributes('[aria-label=lr] :is(.ring + .trial, .unfinished)', 'data-run')).toEqual([
      'run-3',
      'run-1',
    ]);
    await tab.page.hover('[aria-label=lr] [data-run=run-1]');
    await tab.see('.reading').toEqual(['run-1 10 lr = 0.1, pruned']);
    await tab.page.mouse.move(1, 1);

    await tab.page.focus('#sweep select');
    await tab.press('ArrowDown', 'Tab', 'ArrowDown', 'Tab', 'ArrowRight', 'ArrowRight');
    await tab.see('.reading').toEqual(['run-3 2 lr = 0.01, success']);
    await tab.press('ArrowRight');
    await tab.see('.reading').toEqual(['run-1 0.4 lr = 0.1, pruned']);
  });

  test('gives each of many runs a colour of its own, and raises the one that is pointed at', async () => {
    await tab.open(pageOfRuns(Object.fromEntries(range(0, 60).map((i) => [`run-${i}`, trial({}, 10 * i + 1)]))));
    const colors = (selector) => tab.page.$$eval(selector, (all) => all.map((one) => getComputedStyle(one).color));
    const lines = await colors(`${VAL_LOSS} .curve`);
    expect([new Set(lines).size, await colors('#runs .swatch')]).toEqual([60, lines]);
    const raised = () => tab.soon(() => tab.attributes('.overlay .curve', 'data-line'));
    await tab.page.hover('#runs tbody tr:nth-child(12) th');
    await raised().toEqual(['run-11', 'run-11']);
    await tab.hover(VAL_LOSS, 0, 0.02);
    await raised().toEqual(['run-59']);
    expect((await tab.texts('.reading'))[0]).toBe('run-59 593 step 1');
  });

  test('tells the tabs of runs with one title apart', async () => {
    const dir = scratchDir();
    const titles = [];
    for (const file of ['digits/1/report.html', 'digits/2/report.html', 'adam/2/report.html', 'adam/old.html']) {
      const logger = new ReportLogger({ file: join(dir, file), title: 'digits' });
      logger.logMetrics({ loss: 1 });
      logger.finalize('success');
      await tab.open(logger.file);
      await tab.soon(() => tab.page.title()).toMatch(/ · success$/);
      titles.push((await tab.page.title()).replace(' · success', ''));
    }
    expect(titles).toEqual(['digits/1', 'digits/2', 'digits · adam/2', 'digits · adam/old']);
  });

  test("is made from the first release's logs", async () => {
    const [cwd, logs] = [scratchDir(), fixture('first-release')];
    const { output } = await reportCommand(
      cwd,
      logs,
      join(logs, 'fast'),
      '--out',
      'pages/all.html',
      '--title',
      'Rates',
    );
    expect(output).toBe('Wrote pages/all.html from 2 runs.\n');
    await tab.open(join(cwd, 'pages/all.html'));
    expect(await tab.texts('h1, #runs tbody tr > :nth-child(-n + 5)')).toEqual([
      'Rates',
      ...['fast', 'unknown', '0.9', '2', '0.1'],
      ...['slow', 'unknown', '0.99', '2', '0.01'],
    ]);
    expect(await tab.texts('.note, .matrix tbody td')).toEqual([
      'fast: 1 NaN or infinite, the first at step 5',
      '5',
      '1',
      '2',
      '7',
    ]);
    expect(await tab.texts('.choice label')).toEqual(['step', 'epoch']);
    await tab.page.click('[value=epoch]');
    await tab.see(`${VAL_LOSS} text.x`).toEqual(['1', '2', '3']);
  });
});
