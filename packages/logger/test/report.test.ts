import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { ReportLogger } from '../src/index.ts';
import { chartsOf, reportCommand } from './report-support.ts';
import { logSteps, range } from './support.ts';

const newFile = () => join(scratchDir(), 'report.html');

describe('ReportLogger', () => {
  test('refreshes the page while the run goes on, but not on every step', () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const file = newFile();
    logSteps(new ReportLogger({ file }), 0, 4);
    vi.advanceTimersByTime(4000);
    expect(chartsOf(file)).toEqual([]);
    vi.advanceTimersByTime(1000);
    expect(chartsOf(file)[0].lines[0]).toMatchObject({ steps: range(0, 4), values: range(0, 4) });
  });

  test('has the curves of an unbroken run after a resume', () => {
    const wave = (step) => ({ loss: step % 1000 === 7 ? NaN : Math.sin(step) });
    const [broken, unbroken] = [newFile(), newFile()];
    const first = new ReportLogger({ file: broken });
    first.logHyperparams({ optimizer: 'adamw' });
    logSteps(first, 0, 3001, wave);
    const state = structuredClone(first.stateDict());
    logSteps(first, 3001, 4000, () => ({ loss: 99, late: 1 }));
    first.finalize('failed');

    const [second, whole] = [new ReportLogger({ file: broken }), new ReportLogger({ file: unbroken })];
    second.loadStateDict(state);
    logSteps(second, 3001, 5000, wave);
    logSteps(whole, 0, 5000, wave);
    for (const logger of [second, whole]) logger.finalize('success');
    expect(chartsOf(broken)).toEqual(chartsOf(unbroken));
    expect(chartsOf(broken)[0].notes).toEqual(['loss: 5 NaN or infinite, the first at step 7']);
    expect(readFileSync(broken, 'utf8')).toContain('adamw');
  });

  test('writes only to an .html file', () => {
    expect(() => new ReportLogger({ file: 'runs/metrics.csv' })).toThrow(/ends in \.html/);
  });
});

describe('x-train-report', () => {
  function withRun(content) {
    const cwd = scratchDir();
    mkdirSync(join(cwd, 'run'));
    mkdirSync(join(cwd, 'empty'));
    writeFileSync(join(cwd, 'run/metrics.csv'), content);
    return cwd;
  }

  test('reads a file that a spreadsheet saved, and tells of a line that it leaves out', async () => {
    const cwd = withRun('\ufeffstep,\'=a\r\n0,1.5E-1\r\n,\r\n1,"2"\r\n2,3');
    const { code, output } = await reportCommand(cwd, 'run');
    expect([code, output]).toEqual([0, expect.stringContaining('Left out: 2,3')]);
    expect(chartsOf(join(cwd, 'report.html'))).toMatchObject([{ title: '=a', lines: [{ values: [0.15, 2] }] }]);
  });

  test.each([
    [['missing'], /There is no folder missing/],
    [['empty'], /no metrics\.csv in empty/],
    [['run'], /Row 2 of .* holds "0,5"/],
    [['run', '--out', 'run/metrics.csv'], /ends in \.html/],
    [['run', '--colour'], /--colour/],
  ])('refuses %j in one line', async (args, message) => {
    const cwd = withRun('step,a\n0,"0,5"\n');
    const { code, output } = await reportCommand(cwd, ...args);
    expect([code, output.trim().split('\n')]).toEqual([1, [expect.stringMatching(message)]]);
    expect(existsSync(join(cwd, 'report.html'))).toBe(false);
  });
});
