// Part of `check:browser`. Tests that need time to act while a run goes on use the slow device, plain JavaScript.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test, type TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { findBrowser, testedBrowser } from '../../../tooling/test-tools/src/browsers.ts';
import { buildWarnings, outDir, serve } from './site.ts';
import { Tab } from './tab.ts';

const launch = findBrowser(testedBrowser, { webGpu: true });
assert(launch, `Install ${testedBrowser}.`);
const browser = await launch();
after(() => browser.close());
const inChromium = { skip: testedBrowser !== 'Chromium' && 'It is tried in Chromium.' };

const TRAINING = /^Training.* step ([2-9]|\d\d+)\./;
const RESUMED = /Resumed from step (\d+)/;
const OVAL = Array.from({ length: 17 }, (_, i) => [0.5 + 0.2 * Math.sin(i * 0.4), 0.5 - 0.3 * Math.cos(i * 0.4)]);
const ZIGZAG = [0.3, 0.45, 0.6, 0.55, 0.3, 0.7].map((x, i) => [x, [0.3, 0.2, 0.3, 0.5, 0.8, 0.8][i]!]);

const isOnnxRuntime = (path: string) => /onnxruntime|\bort\b/i.test(path);

/** A new site, with an empty storage. `open` gives a tab of it. */
async function visit(t: TestContext, options = {}) {
  const site = await serve(options);
  const tabs = new Set<Tab>();
  const close = (tab: Tab) => (tabs.delete(tab), tab.page.close());
  t.after(async () => {
    for (const tab of tabs) await close(tab);
    await site.close();
  });
  async function open(device: string, viewport: object = {}): Promise<Tab> {
    const tab = new Tab(await browser.newPage());
    tabs.add(tab);
    await tab.page.setViewport({ width: 1100, height: 820, ...viewport });
    await tab.page.goto(`${site.url}?device=${device}`);
    return tab;
  }
  return { site, open, close };
}

test("the bundle has nothing of Node's", inChromium, () => {
  assert.deepEqual(
    buildWarnings.filter((warning) => /externalized/.test(warning)),
    [],
  );
  const scripts = readdirSync(join(outDir, 'assets')).filter((name) => name.endsWith('.js'));
  assert(scripts.length >= 2);
  const imports = /(from|import|require)\s*\(?["'`]node:|browser-external/;
  const importsNode = (name: string) => imports.test(readFileSync(join(outDir, 'assets', name), 'utf8'));
  assert.deepEqual(scripts.filter(importsNode), []);
});

for (const isolated of [false, true]) {
  test(`trains on the kernels and reads digits, on a page that is ${isolated ? '' : 'not '}isolated`, async (t) => {
    const { site, open } = await visit(t, { isolated });
    const tab = await open('cpu');
    await tab.shows(/epoch [2-9] of|^Done/);
    await tab.page.reload();
    await tab.shows(/^Done/);
    assert((await tab.shows(RESUMED)) > 0);
    // The page changes its status at once, but draws its charts and figures in the next frame.
    await tab.page.evaluate(() => new Promise(requestAnimationFrame));
    await tab.shows(/^WebAssembly/, 'executor');
    const page = await tab.page.evaluate(() => [
      crossOriginIsolated,
      navigator.hardwareConcurrency > 1 && 'SharedArrayBuffer' in globalThis,
    ]);
    assert.equal(page[0], isolated);
    assert.match(await tab.text('executor'), isolated && page[1] ? /compiled, \d+ threads$/ : /compiled$/);
    await tab.shows(/^(9[5-9]|100)\./, 'accuracy');
    assert.equal((await tab.page.$$('#accuracy-chart circle')).length, 10);

    for (const [digit, points] of Object.entries({ 0: OVAL, 2: ZIGZAG })) {
      await tab.click('clear');
      await tab.draw(points);
      assert.equal(await tab.shows(/(\d)/, 'digit'), Number(digit));
    }
    assert.deepEqual(site.requests.filter(isOnnxRuntime), []);
  });
}

test('a second tab waits, deletes nothing, and goes on from the newest checkpoint', async (t) => {
  const { open, close } = await visit(t);
  const first = await open('js');
  await first.shows(TRAINING);
  const second = await open('js');
  await second.shows(/^Waiting: another tab/);
  await second.startOver();
  await second.shows(/^Nothing was deleted/, 'notice');

  const paused = await first.pause();
  assert.equal(await second.shows(RESUMED), paused);
  await first.page.setViewport({ width: 900, height: 820 });
  await sleep(200);
  assert.match(await first.text('status'), /^Paused/);

  // The first tab has been overtaken.
  await first.click('toggle');
  await first.shows(/^Waiting/);
  await close(second);
  assert((await first.shows(RESUMED)) > paused);
  await first.shows(TRAINING);
});

test("Start over asks, and then deletes only its own device's run", async (t) => {
  const { open } = await visit(t);
  const tab = await open('cpu');
  await tab.shows(TRAINING);
  await tab.page.select('#device', 'js');
  await tab.shows(/^Plain JavaScript$/, 'executor');
  await tab.shows(TRAINING);
  await tab.pause();
  await tab.draw(ZIGZAG);
  await tab.shows(/\d/, 'digit');
  const before = await tab.storedFiles();
  await tab.click('restart');
  await tab.click('keep');
  assert.deepEqual(await tab.storedFiles(), before);

  await tab.startOver();
  assert.equal(await tab.text('digit'), '?');
  await tab.shows(TRAINING);
  assert.doesNotMatch(await tab.text('status'), RESUMED);
  const ofCpu = (files: string[]) => files.filter((file) => file.includes('/cpu/'));
  assert(ofCpu(before).length > 0);
  assert.deepEqual(ofCpu(await tab.storedFiles()), ofCpu(before));
});

test('stays paused through a reload, and pauses after two quick clicks on Go on', async (t) => {
  const tab = await (await visit(t)).open('js');
  await tab.shows(TRAINING);
  const step = await tab.pause();
  await tab.page.reload();
  assert.equal(await tab.shows(/^(?:Paused.* step (\d+)|Training)/), step);
  await tab.page.$eval('button', (toggle) => (toggle.click(), toggle.click()));
  assert.equal(await tab.shows(RESUMED), step);
  assert((await tab.pause()) >= step);
});

test('explains errors in plain words, and recovers from them', async (t) => {
  const { site, open } = await visit(t);
  site.failing = /digits/;
  const tab = await open('bogus');
  assert.equal(await tab.page.$eval('select', ({ value }) => value), 'auto');
  await tab.page.select('#device', 'js');
  await tab.shows(/^The pictures of digits could not be loaded/);
  await tab.page.setViewport({ width: 900, height: 820 });
  assert.equal(await tab.text('toggle'), 'Try again');
  site.failing = /$^/;
  await tab.click('toggle');
  await tab.shows(TRAINING);
  await tab.pause();

  await tab.storedFiles('/js/');
  await tab.click('toggle');
  await tab.shows(/^The saved run cannot be read. Choose Start over/);
  await tab.startOver();
  await tab.shows(TRAINING);
});

test('on a phone, the pad fits, takes one finger, and is cleared at the first tap', inChromium, async (t) => {
  const tab = await (await visit(t)).open('cpu', { width: 740, height: 340, hasTouch: true, isMobile: true });
  await tab.shows(/^Done/);
  assert((await tab.page.$eval('.reader', (card) => card.getBoundingClientRect().height)) <= 340);
  await tab.page.$eval('.reader', (card) => card.scrollIntoView());
  const [top, bottom, aside, farther] = await tab.placesIn(
    'pad',
    [0.2, 0.8, 0.2, 0.8].map((y, i) => [i < 2 ? 0.3 : 0.8, y]),
  );
  const { touchscreen } = tab.page;
  const [finger, other] = [await touchscreen.touchStart(...top!), await touchscreen.touchStart(...aside!)];
  await other.move(...farther!);
  await finger.move(...bottom!);
  for (const touch of [other, finger]) await touch.end();
  const places = [0.3, 0.55, 0.8].map((x) => [x, x < 0.5 || x > 0.6 ? 0.5 : 0.8]);
  assert.deepEqual(await tab.ink(places), [true, false, false]);

  // A stroke that ends in motion, and a tap right after it, with the times that a hand would have.
  const [clear] = await tab.placesIn('clear', [[0.5, 0.5]]);
  const session = await tab.page.createCDPSession();
  const start = Date.now() / 1000;
  const stroke = Array.from({ length: 8 }, (_, i) => [top![0], top![1] + 14 * i]);
  const events = [
    ...stroke.map((at, i) => [i ? 'touchMove' : 'touchStart', at]),
    ['touchEnd'],
    ['touchStart', clear],
    ['touchEnd'],
  ];
  for (const [i, [type, at]] of (events as ['touchStart', number[]?][]).entries()) {
    const touchPoints = at ? [{ x: at[0]!, y: at[1]! }] : [];
    await session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: start + 0.008 * i });
  }
  await sleep(500);
  assert.deepEqual(await tab.ink(places), [false, false, false]);
});

test('takes steps on WebGPU, pauses, and resumes at that step', inChromium, async (t) => {
  const { site, open } = await visit(t);
  const tab = await open('gpu');
  await tab.shows(/step ([3-9]|\d\d)/);
  const step = await tab.pause();
  await tab.shows(/WebGPU, compiled/, 'executor');
  assert(Number(await tab.text('loss')) < 2.3);
  assert(site.requests.some(isOnnxRuntime));
  await tab.click('toggle');
  assert.equal(await tab.shows(RESUMED), step);
});
