import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { CsvLogger, LoggerGroup, ReportLogger, writeReport } from '../../src/index.ts';
import { fixture, launch, logSteps, range } from '../support.ts';
import { reportCommand, runsOf } from './support.ts';

const newFile = () => join(scratchDir(), 'report.html');
const curvesOf = (file) => runsOf(file)[0].curves;
const readJson = (file, revive) => JSON.parse(readFileSync(file, 'utf8'), revive);

function useFakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

describe('ReportLogger', () => {
  test('refreshes the page while the run goes on, but not on every step', () => {
    useFakeTimers();
    const file = newFile();
    logSteps(new ReportLogger({ file }), 0, 4);
    vi.advanceTimersByTime(4000);
    expect(curvesOf(file)[0].steps).toEqual([0]);
    vi.advanceTimersByTime(1000);
    expect(curvesOf(file)[0]).toMatchObject({ steps: range(0, 4), values: range(0, 4) });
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
    expect(curvesOf(broken)).toEqual(curvesOf(unbroken));
    expect(curvesOf(broken)[0].nonFinite).toEqual({ count: 5, firstStep: 7 });
    expect(readFileSync(broken, 'utf8')).toContain('adamw');
  });

  test('keeps a long run small, with the extremes and the steps of each mean', () => {
    const file = newFile();
    const logger = new ReportLogger({ file });
    logSteps(logger, 0, 100_000, (step) => ({ loss: step === 65_432 ? 50 : 1 + (step % 2), lr: 0.1 }));
    logger.finalize('success');
    const [{ values, spans, highest }, lr] = curvesOf(file);
    const spike = spans.maxes.indexOf(50);
    expect([values.length, values[0], highest]).toEqual([783, 1.5, { step: 65_432, value: 50 }]);
    expect([spans.firstSteps[spike], spans.lastSteps[spike], spans.counts[spike]]).toEqual([65_408, 65_535, 128]);
    expect(new Set(lr.values)).toEqual(new Set([0.1]));
    expect(runsOf(file)[0].seconds.steps).toEqual([...range(0, 391).map((i) => 256 * i), 99_999]);
  });

  test('writes a large page less often', () => {
    useFakeTimers();
    const logger = new ReportLogger({ file: newFile() });
    logSteps(logger, 0, 600_000, (step) => ({ loss: Math.sin(step) }));
    logger.save();
    const { heardAt } = runsOf(logger.file)[0].progress;
    vi.advanceTimersByTime(10_000);
    expect(runsOf(logger.file)[0].progress.heardAt).toBe(heardAt);
    vi.advanceTimersByTime(10_000);
    expect(runsOf(logger.file)[0].progress.heardAt).toBeGreaterThan(heardAt);
    logger.finalize('success');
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
    expect(curvesOf(join(cwd, 'report.html'))).toMatchObject([{ name: '=a', values: [0.15, 2] }]);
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

describe.each(['csv', 'report'])('the progress of a run in the %s logger', (kind) => {
  const open = (dir) =>
    kind === 'csv' ? new CsvLogger({ dir, version: 0 }) : new ReportLogger({ file: join(dir, 'report.html') });

  function read(dir) {
    if (kind === 'csv') writeReport([dir], join(dir, 'report.html'));
    return runsOf(join(dir, 'report.html'))[0];
  }

  test('is written while nothing is logged, until the run ends or its folder goes', () => {
    useFakeTimers();
    const [dir, gone] = [scratchDir(), scratchDir()];
    const logger = open(dir);
    for (const one of [logger, open(gone)]) one.logHyperparams({ lr: 1 });
    rmSync(gone, { recursive: true });
    vi.advanceTimersByTime(60_000);
    expect(read(dir).progress).toMatchObject({ status: 'running', heardAt: Date.now(), nextWithinMs: 5000 });
    logger.finalize('pruned');
    vi.advanceTimersByTime(60_000);
    expect(read(dir).progress).toMatchObject({ status: 'pruned', heardAt: Date.now() - 60_000 });
    expect(existsSync(gone)).toBe(false);
  });

  test('expects a run of long synchronous steps at its own pace', () => {
    useFakeTimers();
    const dir = scratchDir();
    const logger = open(dir);
    logSteps(logger, 0, 2, () => (vi.setSystemTime(Date.now() + 90_000), { loss: 1 }));
    expect(read(dir).progress.nextWithinMs).toBe(90_000);
  });

  test('leaves a pause out of the time, and forgets what came after the state', () => {
    useFakeTimers();
    const dir = scratchDir();
    const slowly = (step) => (vi.advanceTimersByTime(2000), { loss: step });
    const first = open(dir);
    logSteps(first, 0, 3, slowly);
    first.logBest({ metric: 'loss', value: 1, step: 1 });
    const state = first.stateDict();
    logSteps(first, 3, 5, slowly);
    first.logBest({ metric: 'loss', value: 4, step: 4 });
    vi.advanceTimersByTime(600_000);
    const second = open(dir);
    second.loadStateDict(state);
    logSteps(second, 3, 4, slowly);
    second.finalize('success');
    // The first logger was never finalized, and must not come back.
    vi.advanceTimersByTime(60_000);
    expect(read(dir)).toMatchObject({
      progress: { status: 'success' },
      best: { step: 1 },
      seconds: { places: [0, 2, 4, 6] },
    });
  });

  test('keeps the reason through a test at the same step, but not through more training', () => {
    const dir = scratchDir();
    const logger = open(dir);
    logSteps(logger, 0, 3);
    logger.finalize('success', { reason: 'Enough.' });
    logger.logMetrics({ 'test/loss': 1 }, 2);
    logger.finalize('success');
    expect(read(dir).progress).toMatchObject({ reason: 'Enough.', endStep: 2 });
    logSteps(logger, 3, 5);
    logger.finalize('success');
    expect([read(dir).progress.reason, read(dir).progress.endStep]).toEqual([undefined, 4]);
  });

  test("records a run that fails at once, but not in an earlier run's place", () => {
    const dir = scratchDir();
    for (const reason of ['first', 'second']) {
      const logger = open(dir);
      logger.stateDict();
      logger.finalize('failed', { reason });
    }
    expect(read(dir).progress).toMatchObject({ status: 'failed', reason: 'first' });
  });

  test('keeps tables through a resume, and past their limit the first and the latest', () => {
    const dir = scratchDir();
    const first = open(dir);
    for (const step of range(0, 6)) first.logTable('t', [{ ['__proto__']: 'x'.repeat(900_000) }], { step });
    const state = first.stateDict();
    first.logTable('t', [{ a: 'lost' }], { step: 7 });
    first.finalize('failed');
    const second = open(dir);
    second.loadStateDict(state);
    for (const a of ['replaced', 'kept']) second.logTable('t', [{ a }], { step: 6 });
    second.finalize('success');
    const { tables } = read(dir);
    expect(tables.map(({ step }) => step)).toEqual([0, 3, 4, 5, 6]);
    expect([tables[0].columns, tables[4].rows]).toEqual([['__proto__'], [['kept']]]);
  });

  test('refuses a bad reason or best result', () => {
    const logger = open(scratchDir());
    expect(() => logger.finalize('failed', { reason: new Error('no') })).toThrow('must be text');
    expect(() => logger.logBest({ metric: 'loss', value: '1', step: 0 })).toThrow('must be a number');
    expect(() => logger.logBest({ metric: 'loss', value: 1 })).toThrow('A step must be');
  });

  test.each([
    ['throw', { status: 'failed', reason: 'RangeError: out of data', endStep: 2 }],
    ['exit', { status: 'failed', reason: 'The process exited with code 3 before finalize was called.' }],
    ['return', { status: 'exited', endStep: 2 }],
  ])('tells of a process that ends without finalize (%s)', async (ending, progress) => {
    const dir = scratchDir();
    await launch(fixture('unfinalized-run.ts'), [dir, ending]).ended;
    expect(read(dir).progress).toMatchObject(progress);
  });
});

test("the best checkpoint's path starts at the page, also after the run is moved", () => {
  const dir = scratchDir();
  const logger = new CsvLogger({ dir: join(dir, 'old') });
  new LoggerGroup([logger]).logBest({ metric: 'f1', value: 1, step: 0, checkpoint: join(dir, 'old/weights/3') });
  logger.finalize('success');
  renameSync(join(dir, 'old'), join(dir, 'new'));
  writeReport([dir], join(dir, 'pages/all.html'));
  expect(runsOf(join(dir, 'pages/all.html'))[0].best.checkpoint).toBe(join('../new/weights/3'));
});

describe("the first release's states", () => {
  test('resume a report', () => {
    const file = newFile();
    const logger = new ReportLogger({ file });
    const revive = (key, value) => (key === 'buckets' ? Float64Array.from(value) : value);
    logger.loadStateDict(readJson(fixture('first-release/report-state.json'), revive));
    logger.logMetrics({ loss: -1 }, 10_310);
    logger.finalize('success');
    const { hyperparams, curves } = runsOf(file)[0];
    const [{ values, spans, lowest }] = curves;
    expect([hyperparams, values[0], lowest]).toEqual([[['lr', 0.1]], 1.5, { step: 10_310, value: -1 }]);
    expect(spans.firstSteps).toEqual(range(0, 516).map((i) => 20 * i + 10));
    expect(spans.lastSteps).toEqual([...range(0, 515).map((i) => 20 * i + 20), 10_310]);
  });

  test('resume a CSV log', () => {
    const root = scratchDir();
    cpSync(fixture('first-release/slow'), join(root, 'slow'), { recursive: true });
    const logger = new CsvLogger({ dir: root, name: 'slow' });
    logger.loadStateDict(readJson(fixture('first-release/csv-state.json')));
    logger.logMetrics({ 'train/loss': 0.5 }, 13);
    logger.finalize('success');
    writeReport([root], join(root, 'report.html'));
    expect(curvesOf(join(root, 'report.html'))[0].steps).toEqual(range(1, 14));
  });
});

test.each([
  [[], {}, 'a list of one or more folders'],
  ['runs', {}, 'a list of one or more folders'],
  [['runs'], { titel: 'a' }, 'Did you mean "title"?'],
])('writeReport refuses %j with %j', (folders, options, message) => {
  expect(() => writeReport(folders, newFile(), options)).toThrow(message);
});
