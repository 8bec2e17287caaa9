/* global document, getComputedStyle, innerWidth */
import { expect, test } from 'vitest';
import { logSteps, range } from '../support.ts';
import { logTraining, pageOfRun, pageOfRuns } from './support.ts';
import { chart, inBrowser, PHONE } from './tab.ts';

const LOSS = chart('loss');
const LONG = 'long'.repeat(30);

const twoRuns = () =>
  pageOfRuns({
    a: (logger) => (logTraining(logger), logger.logHyperparams({ [LONG]: LONG })),
    [LONG]: (logger) => (logTraining(logger), logger.logMetrics({ 'val/loss': 1 }, 101), 'aborted'),
  });

/** The contrast ratio of two `rgb()` colours, as WCAG defines it. */
function contrast(...colors) {
  const linear = (level) => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4);
  const [a, b] = colors.map((color) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * linear(color.match(/\d+/g)[i]), 0.05),
  );
  return Math.max(a / b, b / a);
}

inBrowser('the page on any device', (tab) => {
  const xLabels = () => tab.see(`${LOSS} text.x`);

  test.runIf(tab.browserName === 'Chromium')("follows the system's theme, and stays readable", async () => {
    await tab.open(pageOfRun(logTraining));
    const style = (selector, name) => tab.page.$eval(selector, (one, name) => getComputedStyle(one)[name], name);
    for (const [value, ink] of [
      ['dark', 'rgb(255, 255, 255)'],
      ['light', 'rgb(0, 0, 0)'],
    ]) {
      await tab.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      const card = await style('.card', 'backgroundColor');
      for (const ground of [card, await style('body', 'backgroundColor')])
        expect(contrast(ground, ink)).toBeGreaterThan(15);
      for (const [selector, name] of [
        ['h2', 'color'],
        ['dt', 'color'],
        ['text.y', 'fill'],
        ['.status', 'color'],
      ]) {
        expect(contrast(card, await style(selector, name))).toBeGreaterThan(4.5);
      }
      expect(contrast(card, await style('.line', 'stroke'))).toBeGreaterThan(3);
    }
  });

  test('fits a phone, with no column out of sight', async () => {
    const single = pageOfRun(logTraining, { title: LONG, status: 'failed', ending: { reason: LONG } });
    for (const file of [single, twoRuns()]) {
      await tab.open(file, PHONE);
      const spilling = await tab.page.$$eval('html, .card, .scroller, .toolbar, th, td', (all) =>
        all
          .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth)
          .map((one) => one.textContent),
      );
      expect(spilling).toEqual([]);
    }
    const unseen = await tab.page.$$eval(
      '#runs :is(th, td)',
      (all) => all.filter((cell) => cell.textContent && !cell.offsetWidth).length,
    );
    expect(unseen).toBe(0);
    await tab.page.tap('#runs thead th:nth-child(3) button');
    await tab.see('#runs tbody th').toEqual([LONG, 'a']);
  });

  test.each([390, 320])('hides no run, count or control at a width of %i', async (width) => {
    const matrixOf = (size) => range(0, size).map((row) => range(0, size).map((column) => (row === column ? 120 : 3)));
    function log(logger) {
      logTraining(logger);
      for (const size of [8, 20]) {
        const labels = range(0, size).map((i) => `American Staffordshire terrier ${i}`);
        logger.logConfusionMatrix(`of ${size}`, matrixOf(size), { labels });
      }
    }
    await tab.open(pageOfRuns({ a: log, b: log, c: log }), { ...PHONE, width });
    expect(await tab.page.$eval('#runs .scroller', (box) => box.scrollHeight - box.clientHeight)).toBe(0);
    expect(await tab.page.$eval('[type=search]', (input) => input.offsetWidth)).toBeGreaterThanOrEqual(90);
    await tab.page.$eval('.matrix:last-child', (card) => card.scrollIntoView());
    await tab.see('.matrix table').toHaveLength(3);
    const cut = await tab.page.$$eval(
      '.matrix :is(table, tbody td)',
      (all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth)
          .length,
    );
    expect(cut).toBe(0);
    await tab.page.tap('.matrix:last-child .shades-only tbody td');
    await tab
      .see('.matrix:last-child .shades-only + p')
      .toEqual([expect.stringMatching(/terrier 0 taken for .* terrier 0: 120$/)]);
  });

  test('reads, zooms and moves by touch', async () => {
    await tab.open(
      pageOfRun((logger) => logSteps(logger, 0, 101)),
      PHONE,
    );
    const { x, y } = await tab.pointIn(LOSS, 0.3);
    await tab.page.touchscreen.tap(x, y);
    await tab.see('.reading').toEqual(['loss 30 step 30']);
    await tab.touch(LOSS, [0.3, 0.7]);
    await tab.see('.reading').toEqual(['loss 70 step 70']);
    await tab.touch(LOSS, [0.4, 0.1], [0.6, 0.9]);
    await xLabels().toEqual(['40', '45', '50', '55', '60']);
    await tab.touch(LOSS, [0.9, 0.1]);
    await xLabels().toEqual(['60', '65', '70', '75', '80']);
    await tab.page.tap('.reset');
    await xLabels().toContain('0');
  });

  test('works with the keyboard alone', async () => {
    await tab.open(pageOfRun(logTraining));
    const firstReading = () => tab.see('.reading:first-child');
    await tab.press('Tab', 'ArrowRight');
    await xLabels().toEqual(['1', '2', '3', '4']);
    await tab.press('ArrowLeft', 'Tab', 'Tab', 'Tab', 'Space');
    await tab.soon(() => tab.page.$eval(`${LOSS} input`, (box) => box.checked)).toBe(true);
    await tab.press('Tab', 'ArrowRight', 'ArrowRight');
    await firstReading().toEqual(['train 198 step 2']);
    await tab.press('ArrowDown', 'ArrowRight');
    await firstReading().toEqual(['val 150 step 50']);
    await tab.press('+', '+');
    await xLabels().toEqual(['40', '45', '50', '55', '60']);
    await tab.press('End');
    await firstReading().toEqual(['val 145 step 100']);
    await xLabels().toEqual(['80', '85', '90', '95', '100']);
    await tab.press('0', 'Tab', 'Enter');
    await xLabels().toContain('40');
    await tab.soon(() => tab.attributes(`${LOSS} .drawing .curve`, 'data-line')).toEqual(['val']);
  });

  test('reaches every control of a comparison by Tab, sorts and hides', async () => {
    await tab.open(twoRuns());
    await tab.press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
    await tab.see('#runs tbody th').toEqual([LONG, 'a']);
    await tab.page.focus('#runs input');
    const controls = 'button, input:not([type=radio]:not(:checked)), select, summary, .plot, .scroller';
    const count = (await tab.page.$$(controls)).length;
    const reached = [];
    for (let i = 1; i < count; i++) {
      await tab.press('Tab');
      reached.push(
        await tab.page.evaluate((controls) => {
          const isShown = getComputedStyle(document.activeElement).outlineStyle !== 'none';
          return isShown && [...document.querySelectorAll(controls)].indexOf(document.activeElement);
        }, controls),
      );
    }
    expect(reached).toEqual(reached.map((_, i) => i + 1));
    await tab.page.focus('#runs tbody input');
    await tab.press('Space');
    await tab.see('.matrix option').toEqual(['a']);
  });
});
