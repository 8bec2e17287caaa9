import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { logSteps, range } from '../support.ts';
import { logTraining, pageOfRun } from './support.ts';
import { chart, inBrowser } from './tab.ts';

const LOSS = chart('loss');

inBrowser("one run's page", (tab) => {
  const readings = () => tab.see('.reading');
  const xLabels = (card = LOSS) => tab.see(`${card} text.x`);

  test('shows curves, latest values, hyperparameters and confusion matrices', async () => {
    const identity = range(0, 300).map((row) => range(0, 300).map((column) => +(row === column)));
    await tab.open(pageOfRun((logger) => (logTraining(logger), logger.logConfusionMatrix('large', identity))));
    const headings = ['success', 'loss', 'accuracy', 'lr', 'Hyperparameters', 'val/confusion', 'large'];
    expect(await tab.texts('.status, .ending, h2')).toEqual(headings);
    expect(await tab.texts('dd')).toEqual(['100', '145', '0.75', '0.1', '4']);
    expect(await tab.texts('#hyperparams :is(th, td)')).toEqual(['optimizer/lr', '0.1']);
    expect(await tab.texts('.matrix tbody :is(th, td)')).toEqual(['cat', '5', '1', 'dog', '2', '7']);
    await tab.soon(() => tab.page.$eval('.matrix img', (image) => image.naturalWidth)).toBe(300);
    await tab.page.type('[type=search]', 'ACC');
    await tab.see('.chart h2, dt').toEqual(['val/accuracy', 'accuracy']);
  });

  test('names the best epoch with its checkpoint, and marks it on the curves', async () => {
    await tab.open(
      pageOfRun((logger) => {
        logTraining(logger);
        const checkpoint = join(dirname(logger.file), 'checkpoints/b.safetensors');
        logger.logBest({ metric: 'val/accuracy', value: 0.25, step: 50, epoch: 2, checkpoint });
      }),
    );
    expect(await tab.texts('.best-result')).toEqual([
      'Best val/accuracy 0.25 in epoch 2, at step 50 checkpoints/b.safetensors',
    ]);
    expect(await tab.texts('.rule.best')).toEqual(['best', 'best', 'best']);
    await tab.page.hover(`${chart('accuracy')} .ring`);
    await readings().toEqual(['val 0.25 step 50']);
    const [ring, pin] = await Promise.all(['.ring', '.pin'].map((mark) => tab.attributes(mark, 'cx')));
    expect(ring).toEqual(pin);
  });

  test('has an axis in epochs and in time, and keeps the zoom between them', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const file = pageOfRun((logger) =>
      logSteps(logger, 0, 101, (step) => {
        vi.setSystemTime(Date.now() + 6000);
        return step % 25 || !step ? { loss: step } : { loss: step, epoch: step / 25 };
      }),
    );
    vi.useRealTimers();
    await tab.open(file);
    await tab.page.click('[value=epoch]');
    await xLabels().toEqual(['0', '1', '2', '3', '4']);
    await tab.page.click('[value=time]');
    await xLabels().toEqual(['0 min', '2 min', '4 min', '6 min', '8 min', '10 min']);
    await tab.drag(LOSS, 0.47, 1);
    await tab.page.click('[value=step]');
    await xLabels().toEqual(['50', '60', '70', '80', '90', '100']);
  });

  test('reads the nearest point of each curve with its own step, and none of a curve out of view', async () => {
    await tab.open(pageOfRun(logTraining));
    await tab.hover(LOSS, 58 / 99);
    await readings().toEqual(['train 141 step 59', 'val 150 step 50']);
    await tab.drag(LOSS, 54 / 99, 68 / 99);
    await tab.hover(LOSS, 0.5);
    await readings().toEqual(['train 138 step 62']);
    await tab.page.mouse.move(1, 1);
    await readings().toEqual([]);
  });

  test('says of a mean that it is one, and over which steps', async () => {
    await tab.open(pageOfRun((logger) => logSteps(logger, 0, 100_000)));
    await tab.hover(LOSS, -0.01);
    await readings().toEqual(['loss 63.5 mean of steps 0–127 (128 values, 0 to 127)']);
    await tab.hover(LOSS, 1.01);
    await readings().toEqual(['loss 99999 step 99,999']);
  });

  test('keeps the zoom on a log scale, and counts the zeros that it drops', async () => {
    await tab.open(
      pageOfRun((logger) => logSteps(logger, 0, 5001, (step) => ({ loss: step % 1000 && 10 ** (step % 4), lr: 1 }))),
    );
    await tab.drag(LOSS, 0.19, 0.61);
    const zoomed = ['1,000', '1,500', '2,000', '2,500', '3,000'];
    await xLabels().toEqual(zoomed);
    expect(await tab.texts('.note')).toEqual([]);
    await tab.page.click(`${LOSS} [type=checkbox]`);
    await tab.see('.note').toEqual(['Not drawn on a log scale: 6 values of zero or less']);
    expect(await tab.texts(`${LOSS} text.y`)).toEqual(['1', '10', '100', '1000']);
    for (const card of [LOSS, chart('lr')]) await xLabels(card).toEqual(zoomed);
    await tab.page.click(`${LOSS} .plot`, { count: 2 });
    await xLabels().toContain('5K');
  });

  test('zooms with Ctrl and the wheel, and moves with Shift', async () => {
    await tab.open(pageOfRun((logger) => logSteps(logger, 0, 101)));
    await tab.hover(LOSS, 0);
    await tab.page.keyboard.down('Control');
    await tab.page.mouse.wheel({ deltaY: -120 });
    await tab.page.keyboard.up('Control');
    await xLabels().not.toContain('100');
    await tab.page.keyboard.down('Shift');
    await tab.drag(LOSS, 1, 0);
    await tab.page.keyboard.up('Shift');
    await xLabels().toContain('100');
    await xLabels().not.toContain('20');
  });

  test.each([1280, 360])('shows enough digits, and whole labels, at a width of %i', async (width) => {
    const metrics = (i) => ({
      accuracy: 0.99995 - (9 - i) * 1e-8,
      tokens: -123_456_789_000 - i,
      small: 1.2345e-9 + i * 1e-15,
    });
    await tab.open(
      pageOfRun((logger) => range(0, 10).forEach((i) => logger.logMetrics(metrics(i), 1e9 + i))),
      { width, height: 900 },
    );
    expect(await tab.texts('dd')).toEqual(['0.99995', '-123456789009', '1.2345e-9']);
    expect(await tab.texts('text.y')).toEqual(
      expect.arrayContaining(['0.99994992', '-1.23456789004e11', '1.234504e-9']),
    );
    expect(await tab.texts('text.x')).toContain('1,000,000,000');
    expect(await tab.brokenLabels()).toEqual([]);
  });

  test('draws a run that diverged, in both scales', async () => {
    const metrics = (step) => ({
      'train/loss': 10 ** step,
      nan: NaN,
      zero: 0,
      tiny: step * 5e-324,
      huge: (-1) ** step * 1.7e308,
    });
    await tab.open(pageOfRun((logger) => logSteps(logger, 0, 400, metrics)));
    expect(await tab.texts('.note')).toEqual([
      'train: 91 NaN or infinite, the first at step 309',
      'nan: 400 NaN or infinite, the first at step 0',
    ]);
    expect(await tab.texts(`${LOSS} :is(.rule, .legend small)`)).toEqual(['not finite', 'Infinity']);
    for (let scale = 0; scale < 2; scale++) {
      expect(await tab.page.$eval(`${LOSS} .line`, (line) => line.getBBox().height)).toBeCloseTo(194, 0);
      expect(
        await tab.page.$$eval('svg', (all) => all.filter((svg) => /NaN|Infinity/.test(svg.innerHTML)).length),
      ).toBe(0);
      expect(await tab.brokenLabels()).toEqual([]);
      for (const box of await tab.page.$$('.chart [type=checkbox]')) await box.click();
    }
  });

  test("keeps users' text as text", async () => {
    const text = '</script></title><!--<script>"\'><img id="injected" src=x>&amp;$&';
    function log(logger) {
      logSteps(logger, 0, 3, (step) => ({ [text]: step || NaN, ['__proto__']: 1 }));
      logger.logHyperparams({ [text]: text });
      logger.logConfusionMatrix(text, [[1]], { labels: [text] });
      logger.logBest({ metric: text, value: 1, step: 1, checkpoint: join(dirname(logger.file), text) });
    }
    await tab.open(pageOfRun(log, { title: text, status: text, ending: { reason: text } }));
    await tab.hover('.chart', 0.5);
    const places = 'h1, .status, .tiles > :first-child dt, code, #hyperparams :is(th, td), .matrix :is(h2, th)';
    await tab.see(`${places}, .chart:first-child :is(h2, .legend span, .reading span)`).toEqual(Array(12).fill(text));
    expect(await tab.texts('.ending, #injected')).toEqual([`Ended at step 2. ${text}`]);
    expect(await tab.page.title()).toContain(text);
  });
});
