import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readCheckpoint } from '@x/train';
import { expect, test } from 'vitest';
import { inBrowser } from '../../../packages/logger/test/report/tab.ts';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { finishRun, runExample } from './run-example.ts';

inBrowser("the example's report", (tab) => {
  test('names the best checkpoint, which is kept, the weights that were saved, and the speed', async () => {
    const out = scratchDir();
    await finishRun(out, ['--epochs', 3]);
    await tab.open(join(out, 'report.html'));
    const [best] = await tab.texts('.best-result code');
    expect(join(out, best)).toBe((await readCheckpoint(join(out, 'checkpoints'), { which: 'best' })).file);
    expect(await tab.texts('.status, .weights')).toEqual([
      'success',
      'The weights that were tested and saved are those after the last epoch, 3.',
    ]);
    expect((await tab.texts('header p'))[0]).toMatch(/[\d,]+ samples a second · updated/);
  });

  test('says that a run failed if its model cannot be written', async () => {
    const out = scratchDir();
    mkdirSync(join(out, 'model.safetensors/in-the-way'), { recursive: true });
    expect(await runExample(['--epochs', 1, '--out', out, '--resume'])).toMatchObject({ code: 1 });
    await tab.open(join(out, 'report.html'));
    expect(await tab.texts('.status, .ending')).toEqual(['failed', expect.stringContaining('model.safetensors')]);
  });

  test('says that a run diverged', async () => {
    const out = scratchDir();
    await finishRun(out, ['--epochs', 2, '--lr', 30]);
    await tab.open(join(out, 'report.html'));
    expect(await tab.texts('.status')).toEqual(['diverged']);
  });

  test("of a sweep names the terminal's winner, whose score is that of its checkpoint", async () => {
    const out = scratchDir();
    const flags = ['--sweep', 'lr=0.0001,0.01', '--monitor', 'val/accuracy', '--epochs', 2, '--out', out];
    const [winner] = /trial-\d+/.exec((await runExample(flags)).stdout);
    await tab.open(join(out, 'report.html'));
    expect(await tab.texts('#winner :is(h2, .settings)')).toEqual([`Winner: ${winner}`, 'lr = 0.01']);
    const { state } = await readCheckpoint(join(out, (await tab.texts('#winner code'))[0]));
    const score = state.engine.metrics['val/accuracy'];
    expect((await tab.attributes('[data-title=Score]', 'title')).map(Number)).toContain(score);
  });
});
