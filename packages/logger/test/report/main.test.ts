// `check:browser` runs these in WebKit too, so they use only what its driver can do.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { ReportLogger } from '../../src/index.ts';
import { logSteps, range } from '../support.ts';
import { logTraining, pageOfRun, pageOfRuns } from './support.ts';
import { chart, inBrowser } from './tab.ts';

const LOSS = chart('loss');
const VAL_LOSS = chart('val/loss');

const trial = (lr, loss, accuracy, status?) => (logger) => {
  logger.logHyperparams({ lr });
  logSteps(logger, 1, 11, (step) => ({ 'val/loss': loss + 1 / step, 'val/accuracy': accuracy }));
  logger.logConfusionMatrix('confusion', [[1]]);
  logger.logTable('answers', [{ answer: `lr ${lr}` }]);
  return status;
};
const threeRuns = () =>
  pageOfRuns({ a: trial(3, 0.2, 0.9), b: trial(1, 0.3, 0.95), c: trial(2, 0.1, 0.99, 'aborted') });

inBrowser('the report', (tab) => {
  const xLabels = (card = LOSS) => tab.see(`${card} text.x`);

  test('zooms in to any one of a million values', async () => {
    const valueAt = (step) => 1 + ((step * 7919) % 1000) / 1000;
    await tab.open(pageOfRun((logger) => logSteps(logger, 0, 1_100_000, (step) => ({ loss: valueAt(step) }))));
    for (let zooms = 0; zooms < 4; zooms++) await tab.drag(LOSS, 0.3, 0.4);
    await tab.hover(LOSS, 0.5);
    await tab.see('.reading small').toEqual([expect.stringMatching(/^step /)]);
    const step = Number((await tab.texts('.reading small'))[0].replace(/\D/g, ''));
    const reading = (at) => [`loss ${Number(valueAt(at).toFixed(3))} step ${at.toLocaleString('en')}`];
    await tab.see('.reading').toEqual(reading(step));
    // At the deepest zoom, the arrow keys go from each value to the next.
    await tab.press('ArrowRight', ...'++++++++');
    for (const next of range(step + 2, step + 7)) {
      await tab.press('ArrowRight');
      await tab.see('.reading').toEqual(reading(next));
    }
  });

  test.each([
    ['explodes and never recovers', (step) => (step === 2 ? 1e8 : 2.3 + (step > 1 ? 10 / step : 0)), 'diverged'],
    ['keeps rising', (step) => 1 + step / 50, 'diverged'],
    ['ends as NaN', (step) => (step < 100 ? 1 : NaN), 'diverged'],
    ['has a spike and recovers', (step) => (step === 2 ? 1e8 : 2.3 / step), 'success'],
    ['begins with an easy batch', (step) => (step === 1 ? 0.2 : 0.5 + 20 / (step + 10)), 'success'],
  ])('judges a run whose loss %s', async (_, lossAt, status) => {
    await tab.open(pageOfRun((logger) => logSteps(logger, 1, 2001, (step) => ({ 'train/loss': lossAt(step) }))));
    const why = status === 'success' ? [] : [expect.stringMatching(/train\/loss began at .* lower learning rate/)];
    expect(await tab.texts('.status, .ending')).toEqual([status, ...why]);
  });

  test('shows texts by step, as text, and the speed', async () => {
    const answer = '<img id="injected" src=x> **a**\n</script>';
    await tab.open(
      pageOfRun((logger) => {
        logTraining(logger);
        logger.logTable('answers', [{ prompt: 'Hi', answer: 'before' }], { step: 0 });
        logger.logTable('answers', [{ prompt: 'Hi', answer }, { prompt: 7 }]);
        logger.logSpeed({ samples: 12.34, tokens: 56_789 });
      }),
    );
    expect(await tab.texts('.texts :is(th, td), #injected')).toEqual(['prompt', 'answer', 'Hi', answer, '7', '']);
    expect((await tab.texts('header p'))[0]).toContain('12.3 samples a second · 56,800 tokens a second');
    await tab.page.select('.texts select', '0');
    await tab.see('.texts td').toEqual(['Hi', 'before']);
  });

  test.each([3, 1000])('lists the most confused pairs of %i classes', async (size) => {
    const counts = range(0, size).map((row) => range(0, size).map((column) => (row === column ? 15 : 0)));
    [counts[0][1], counts[size - 1][0]] = [1, 5];
    const labels = range(0, size).map((i) => `class ${i}`);
    await tab.open(pageOfRun((logger) => logger.logConfusionMatrix('confusion', counts, { labels })));
    expect(await tab.texts('.pairs li')).toEqual([
      `class ${size - 1} taken for class 0 5 (25%)`,
      'class 0 taken for class 1 1 (6.25%)',
    ]);
  });

  test('rings the best finished run, in the direction of the chosen metric', async () => {
    await tab.open(threeRuns());
    const ringed = () => tab.soon(() => tab.attributes('.ring + .trial', 'data-run'));
    await ringed().toEqual(['a']);
    await tab.page.select('#sweep select:last-of-type', 'val/accuracy');
    await ringed().toEqual(['b']);
    expect(await tab.page.$eval('#sweep select', ({ value }) => value)).toBe('highest');
  });

  test('sorts legends and pickers with the table, and keeps the choices through a reload', async () => {
    await tab.open(threeRuns());
    await tab.clickText('#runs thead button', 'lr');
    for (const list of [
      '#runs tbody th',
      `${VAL_LOSS} .legend span`,
      '.matrix option',
      '.texts select:first-of-type option',
    ])
      await tab.see(list).toEqual(['b', 'c', 'a']);
    await tab.clickText('#runs tbody label', 'c');
    await tab.drag(VAL_LOSS, 0.2, 0.6);
    await xLabels(VAL_LOSS).toEqual(['3', '4', '5', '6']);
    await tab.reload();
    await xLabels(VAL_LOSS).toEqual(['3', '4', '5', '6']);
    expect(await tab.attributes(`${VAL_LOSS} .drawing .curve`, 'data-line')).toEqual(['b', 'a']);
  });

  test('keeps the scale of the others beside a run that diverged', async () => {
    await tab.open(pageOfRuns({ sound: trial(1, 0, 0.9), wild: trial(30, 1e6, 0.1) }));
    expect(await tab.page.$eval(`${VAL_LOSS} [data-line=sound] .line`, (line) => line.getBBox().height)).toBeCloseTo(
      194,
      0,
    );
    expect(await tab.texts('.chart .note')).toEqual([expect.stringContaining('wild rises off the scale')]);
    await tab.clickText('#runs tbody label', 'sound');
    await tab.see(`${VAL_LOSS} text.y`).toContain('1000001');
  });

  test('says that a filter matches nothing', async () => {
    await tab.open(pageOfRun(logTraining));
    await tab.page.type('[type=search]', 'zz');
    await tab.see('.ending').toEqual(['No metric has “zz” in its name. Show all']);
    await tab.page.click('.link');
    await tab.see('.chart').toHaveLength(3);
  });

  test('moves a zoom at the right edge along with a live run', async () => {
    const logger = new ReportLogger({ file: join(scratchDir(), 'report.html'), refreshSeconds: 1 });
    onTestFinished(() => logger.finalize('success'));
    logSteps(logger, 0, 101);
    logger.save();
    await tab.open(logger.file);
    await tab.drag(LOSS, 0.77, 1.01);
    await xLabels().toEqual(['80', '85', '90', '95', '100']);
    logSteps(logger, 101, 201);
    logger.save();
    await xLabels().toEqual(['180', '185', '190', '195', '200']);
  });
});
