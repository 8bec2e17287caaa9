import { basename, join } from 'node:path';
import { writeReport } from '@x/logger';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { inBrowser } from '../../logger/test/report/tab.ts';
import { sweep } from '../src/index.ts';

inBrowser("a sweep's report", (tab) => {
  test("names and rings the sweep's own best trial, also when it is made again by hand", async () => {
    const dir = scratchDir();
    const trial = new URL('fixtures/logged.ts', import.meta.url);
    const { best, report } = await sweep({
      dir,
      trial,
      space: { x: [1, 2, 3] },
      monitor: 'val/loss',
      maxEpochs: 2,
      log() {},
    });
    const name = basename(best.dir);
    expect(name).toBe('trial-1');
    writeReport([dir], join(dir, 'again.html'));
    for (const page of [report, join(dir, 'again.html')]) {
      await tab.open(page);
      expect(await tab.texts('main > :first-child > *')).toEqual([
        `Winner: ${name}`,
        'x = 2',
        expect.stringContaining('It has the lowest val/loss, 0.3, of the trials that trained for all 2 epochs.'),
        join(name, 'last'),
      ]);
      expect(await tab.attributes('.ring + .trial', 'data-run')).toEqual([name]);
      expect((await tab.texts('#runs .status')).at(-1)).toBe('failed');
    }
  });
});
