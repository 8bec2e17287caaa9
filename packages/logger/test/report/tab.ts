/* global document */
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect } from 'vitest';
import { findBrowser, testedBrowser as name } from '../../../../tooling/test-tools/src/browsers.ts';

export const PHONE = { width: 360, height: 740, hasTouch: true };

/** Runs tests in the browser, in a new tab each. A page's error, or a request for anything else, fails the test. */
export function inBrowser(title, defineTests) {
  const launch = findBrowser(name);
  describe.skipIf(!launch)(`${title}, in ${name}`, () => {
    const tab = new Tab(name);
    let browser;
    beforeAll(async () => void (browser = await launch()));
    afterAll(() => browser?.close());
    beforeEach(async () => tab.attach(await browser.newPage()));
    afterEach(async () => {
      await tab.page.close();
      expect(tab.problems).toEqual([]);
    });
    defineTests(tab);
  });
}

/** What a user does to a report, with real input events, and what they then see. */
class Tab {
  constructor(browserName) {
    this.browserName = browserName;
  }

  attach(page) {
    const problems = (this.problems = []);
    this.page = page;
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => {
      if (!request.url().startsWith(this.address) && !request.url().startsWith('data:')) problems.push(request.url());
    });
  }

  async open(file, viewport = { width: 1280, height: 900 }) {
    this.address = file.startsWith('http:') ? file : pathToFileURL(file).href;
    await this.page.setViewport(viewport);
    await this.page.goto(this.address);
    await this.#whenDrawn();
  }

  async reload() {
    // The page keeps the reader's choices once it has painted them.
    await sleep(300);
    await this.page.reload();
    await this.#whenDrawn();
  }

  #whenDrawn() {
    const isDrawn = () => {
      const isNear = (chart) => chart.getBoundingClientRect().top < 2000;
      return Boolean(document.querySelector('main')) && ![...document.querySelectorAll('.sized:empty')].some(isNear);
    };
    return this.soon(() => this.page.evaluate(isDrawn)).toBe(true);
  }

  texts(selector) {
    return this.attributes(selector);
  }

  /** Or, without a name, the texts. */
  attributes(selector, name) {
    const read = (selector, name) =>
      [...document.querySelectorAll(selector)].map((one) => (name ? one.getAttribute(name) : one.textContent));
    return this.page.evaluate(read, selector, name);
  }

  /** Expects of what `read` gives, once the page has caught up. */
  soon(read) {
    return expect.poll(read, { timeout: 30_000 });
  }

  /** Expects of the texts of all that match. */
  see(selector) {
    return this.soon(() => this.texts(selector));
  }

  async clickText(selector, text) {
    const index = (await this.texts(selector)).indexOf(text);
    await (await this.page.$$(selector))[index].click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The place on the screen at shares of the width and height inside a chart's axes. */
  pointIn(chart, across, down = 0.5) {
    return this.page.$eval(
      `${chart} .plot`,
      (plot, across, down) => {
        plot.scrollIntoView({ block: 'nearest' });
        const { left, top, width, height } = plot.getBoundingClientRect();
        const start = Number(plot.querySelector('clipPath rect').getAttribute('x')) + 7;
        return { x: Math.round(left + start + across * (width - 7 - start)), y: Math.round(top + down * height) };
      },
      across,
      down,
    );
  }

  async hover(chart, across, down) {
    const { x, y } = await this.pointIn(chart, across, down);
    await this.page.mouse.move(x, y);
  }

  async drag(chart, from, to) {
    await this.hover(chart, from);
    await this.page.mouse.down();
    for (const across of [(from + to) / 2, to]) await this.hover(chart, across);
    await this.page.mouse.up();
  }

  /** Moves fingers across a chart, each given as [from, to]. */
  async touch(chart, ...fingers) {
    const touches = [];
    for (const [from] of fingers) {
      const { x, y } = await this.pointIn(chart, from);
      touches.push(await this.page.touchscreen.touchStart(x, y));
    }
    const paths = [];
    for (const [from, to] of fingers)
      paths.push(await Promise.all([(from + to) / 2, to].map((across) => this.pointIn(chart, across))));
    for (const leg of [0, 1])
      for (const [i, touch] of touches.entries()) await touch.move(paths[i][leg].x, paths[i][leg].y);
    // Fingers that lift in motion make a fling, and the next tap would only stop that.
    await sleep(200);
    for (const touch of touches) await touch.end();
  }

  /** The labels of axes that reach outside their chart, or into one another. */
  brokenLabels() {
    return this.page.$$eval('.axes', (all) =>
      all.flatMap((axes) => {
        const chart = axes.closest('svg').getBoundingClientRect();
        const labels = [...axes.querySelectorAll('text')].map((label) => [label, label.getBoundingClientRect()]);
        const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return labels
          .filter(
            ([, box]) =>
              box.left < chart.left || box.right > chart.right || labels.some(([, other]) => meet(box, other)),
          )
          .map(([label]) => label.textContent);
      }),
    );
  }
}

export const chart = (title) => `.chart[aria-label="${title}"]`;
