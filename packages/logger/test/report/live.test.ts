/* global document, getComputedStyle, scrollY */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { CsvLogger, ReportLogger } from '../../src/index.ts';
import { fixture, launch, logSteps } from '../support.ts';
import { COMMAND, logTraining } from './support.ts';
import { chart, inBrowser } from './tab.ts';

const LOSS = chart('loss');

function startRun() {
  const logger = new ReportLogger({ file: join(scratchDir(), 'report.html'), refreshSeconds: 1 });
  onTestFinished(() => logger.finalize('success'));
  logTraining(logger);
  logger.save();
  return logger;
}

inBrowser('a run that is going on', (tab) => {
  test('gets new points, and keeps the zoom, the scroll, the focus and hidden curves', async () => {
    const logger = startRun();
    await tab.open(logger.file, { width: 440, height: 600, hasTouch: true });
    await tab.clickText(`${LOSS} .legend span`, 'val');
    await tab.page.tap(`${LOSS} [type=checkbox]`);
    await tab.drag(LOSS, 0.25, 0.52);
    await tab.page.mouse.wheel({ deltaY: 100 });
    await tab.see(`${LOSS} text.x`).toEqual(['30', '35', '40', '45', '50']);
    await sleep(500);
    const view = () =>
      Promise.all([
        tab.texts(`${LOSS} text`),
        tab.attributes(`${LOSS} .drawing .curve`, 'data-line'),
        tab.page.evaluate(() => [scrollY > 0 && scrollY, document.activeElement.ariaLabel]),
      ]);
    const before = await view();
    expect(before.slice(1)).toEqual([['train'], [expect.any(Number), 'loss by step']]);

    for (const last of [150, 190]) {
      logSteps(logger, last - 40, last + 1, (step) => ({ 'train/loss': 200 - step }));
      logger.save();
      await tab.see(`${LOSS} .legend small`).toEqual([String(200 - last), '145']);
      expect(await view()).toEqual(before);
    }
    expect(await tab.texts('.status')).toEqual(['running']);
    await tab.page.click('.reset');
    await tab.see(`${LOSS} text.x`).toContain('150');

    logger.finalize('aborted', { reason: 'The time limit was reached.' });
    await tab.see('.status, .ending').toEqual(['aborted', 'Ended at step 190. The time limit was reached.']);
    await tab.soon(() => tab.page.title()).toMatch(/aborted$/);
    logger.logMetrics({ 'test/loss': 7 }, 190);
    logger.finalize('aborted');
    await tab.see('dd').toContain('7');
  });

  test('is followed through a web server too', async () => {
    const logger = startRun();
    const server = createServer((_, response) =>
      response.setHeader('content-type', 'text/html').end(readFileSync(logger.file)),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    await tab.open(`http://127.0.0.1:${server.address().port}/`);
    logger.finalize('pruned');
    await tab.see('.status, .ending').toEqual(['pruned', 'Ended at step 100.']);
  });

  test('says since when nothing has been heard, once its process is killed', async () => {
    const dir = scratchDir();
    const { child } = launch(fixture('unfinalized-run.ts'), [dir, 'wait']);
    await once(child.stdout, 'data');
    await tab.open(join(dir, 'report.html'));
    expect(await tab.texts('.status, .ending')).toEqual(['running']);
    child.kill('SIGKILL');
    const silence = [
      'silent',
      expect.stringMatching(/^Nothing has been heard since .*\d:\d\d:\d\d.* ago\), at step 2\. .* killed/),
    ];
    await tab.see('.status, .ending').toEqual(silence);
    await tab.open(join(dir, 'report.html'));
    expect(await tab.texts('.status, .ending')).toEqual(silence);
  });

  test('joins a comparison that is watched, and the others keep their names and colours', async () => {
    const cwd = scratchDir();
    function logRun(name) {
      const logger = new CsvLogger({ dir: join(cwd, 'runs'), name });
      logTraining(logger);
      logger.finalize('success');
    }
    ['a', 'c'].forEach(logRun);
    await once(launch(COMMAND, ['runs', '--watch'], { cwd }).child.stdout, 'data');
    await tab.open(join(cwd, 'report.html'));
    await tab.clickText('#runs tbody label', 'c');
    const colors = () => tab.page.$$eval('#runs .swatch', (all) => all.map((one) => getComputedStyle(one).color));
    const [a, c] = await colors();
    // The second run of a is in version_1, so the paths no longer end alike.
    ['b', 'a'].forEach(logRun);
    await tab
      .soon(() => tab.attributes(`${chart('val/loss')} .drawing .curve`, 'data-line'))
      .toEqual(['a', 'a/version_1', 'b']);
    const now = await colors();
    expect([now[0], now[3], new Set(now).size]).toEqual([a, c, 4]);
  });
});
