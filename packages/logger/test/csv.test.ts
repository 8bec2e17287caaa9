import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { CsvLogger } from '../src/index.ts';
import { captureWarnings, fixture, launch, logSteps, range } from './support.ts';

const fileOf = (logger) => join(logger.logDir, 'metrics.csv');
const textOf = (logger) => (logger.save(), readFileSync(fileOf(logger), 'utf8'));
const rowsOf = (logger) => Papa.parse(textOf(logger).slice(0, -1), { delimiter: ',', newline: '\n' }).data;

function reopen(content) {
  const logger = new CsvLogger({ dir: scratchDir(), name: '', version: '' });
  writeFileSync(fileOf(logger), content);
  return logger;
}

describe('metrics.csv', () => {
  test('gains a column, and from then on is only appended to', () => {
    const logger = new CsvLogger({ dir: scratchDir() });
    logger.logMetrics({ a: 1 }, 0);
    logger.save();
    logger.logMetrics({ a: 2, b: 3 }, 1);
    expect(textOf(logger)).toBe('step,a,b\n0,1,\n1,2,3\n');

    // Reading the file again would refuse this header, and replacing it would lose the mark.
    writeFileSync(fileOf(logger), 'MARK', { flag: 'r+' });
    for (let step = 2; step < 10_002; step += 100) {
      logSteps(logger, step, step + 100, () => ({ b: 5, a: 4 }));
      logger.save();
    }
    const rows = range(2, 10_002).map((step) => `${step},4,5\n`);
    expect(textOf(logger)).toBe(`MARK,a,b\n0,1,\n1,2,3\n${rows.join('')}`);
  });

  test('holds every number exactly, NaN and Infinity too', () => {
    const values = [NaN, Infinity, -Infinity, -1.5, 0.1 + 0.2, 1e-320, 1e300];
    const logger = new CsvLogger({ dir: scratchDir() });
    for (const value of values) logger.logMetrics({ value });
    expect(textOf(logger)).toBe(`step,value\n${values.map((value, step) => `${step},${value}\n`).join('')}`);
  });

  test('keeps names that look like formulas as text, also when reopened', () => {
    const names = ['=1+1', '+a', '-a', '@a', '\ta', ' =a', "'a", '=a\nb'];
    const metrics = Object.fromEntries(names.map((name) => [name, -1]));
    const dir = scratchDir();
    new CsvLogger({ dir, version: 0 }).logMetrics(metrics);
    const logger = new CsvLogger({ dir, version: 0 });
    logger.logMetrics(metrics);
    expect(rowsOf(logger)[0]).toEqual(['step', ...names.map((name) => `'${name}`)]);
    expect(textOf(logger)).toMatch(/\n0(,-1){8}\n1(,-1){8}\n$/);
  });

  test('gives any name one column, over any number of reopenings', () => {
    const unit = fc.constantFrom(...'a,"\'\r\n =é😀;');
    const names = fc.array(fc.string({ unit, minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 });
    const dir = scratchDir();
    let version = 0;
    const property = fc.property(names, (names) => {
      const open = () => new CsvLogger({ dir, version });
      for (const name of [...names, ...names]) open().logMetrics({ [name]: 1 });
      const [header, ...rows] = rowsOf(open());
      version++;
      expect(header.map((name) => name.replace(/^'/, ''))).toEqual(['step', ...new Set(names)]);
      expect(rows.map((row) => header[row.lastIndexOf('1')].replace(/^'/, ''))).toEqual([...names, ...names]);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('is written within a second with no call to save', () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const logger = new CsvLogger({ dir: scratchDir() });
    logSteps(logger, 0, 3);
    vi.advanceTimersByTime(1000);
    expect(readFileSync(fileOf(logger), 'utf8')).toBe('step,loss\n0,0\n1,1\n2,2\n');
  });

  test('loses and doubles nothing when a write fails and is tried again', () => {
    const logger = new CsvLogger({ dir: scratchDir() });
    mkdirSync(fileOf(logger));
    expect(() => logger.logMetrics({ loss: 0 }, 0)).toThrow(/EISDIR/);
    rmSync(fileOf(logger), { recursive: true });
    logger.logMetrics({ loss: 1 });
    expect(textOf(logger)).toBe('step,loss\n0,0\n1,1\n');
  });
});

describe('a reopened version', () => {
  test('keeps its rows and hyperparameters, and counts on', () => {
    const dir = scratchDir();
    const first = new CsvLogger({ dir, name: 'cnn', version: 3 });
    first.logHyperparams({ lr: 0.1 });
    first.logMetrics({ a: 1 }, 7);
    const second = new CsvLogger({ dir, name: 'cnn', version: 3 });
    second.logHyperparams({ epochs: 2 });
    second.logMetrics({ b: 2 });
    expect([second.rootDir, second.logDir]).toEqual([join(dir, 'cnn'), join(dir, 'cnn/version_3')]);
    expect(textOf(second)).toBe('step,a,b\n7,1,\n8,,2\n');
    expect(JSON.parse(readFileSync(join(second.logDir, 'hparams.json')))).toEqual({ lr: 0.1, epochs: 2 });

    const third = new CsvLogger({ dir, name: 'cnn', version: 3, overwrite: true });
    third.logMetrics({ c: 3 });
    expect(textOf(third)).toBe('step,c\n0,3\n');
    expect(readdirSync(third.logDir)).not.toContain('hparams.json');
  });

  test.each([
    ['a byte order mark and CRLF', '\ufeffstep,a\r\n0,1\r\n1,2\r\n'],
    ['CR alone', 'step,a\r0,1\r1,2\r'],
    ['blank rows and quotes', '"step","a"\n\n0,"1"\n,\n1,2\n\n'],
  ])('reads a file saved with %s', (_, content) => {
    const logger = reopen(content);
    logger.logMetrics({ b: 3 });
    expect(textOf(logger)).toBe('step,a,b\n0,1,\n1,2,\n2,,3\n');
  });

  test("keeps a user's notes, wherever the reader's blocks end", () => {
    const rows = range(0, 60_000).map((step) => `${step},"é,\n""x"""`);
    const logger = reopen(`step,note\r\n${rows.join('\r\n')}\r\n`);
    logger.logMetrics({ a: 1 });
    expect(textOf(logger) === `step,note,a\n${rows.join(',\n')},\n60000,,1\n`).toBe(true);
  });

  test.each([
    ['semicolons', 'step;a\n0;0,5\n', /separated by commas/],
    ['UTF-16', Buffer.from('\ufeffstep,a\n0,1\n', 'utf16le'), /not UTF-8/],
    ['Latin-1', Buffer.from('step,é\n0,1\n', 'latin1'), /not UTF-8/],
    ['a ragged row', 'step,a\n0,1\n1,2,3\n', /Row 3 .* has 3 cells/],
    ['a doubled column', 'step,a,a\n0,1,2\n', /same name/],
    ['an open quote', 'step,a\n0,"1\n1,2\n', /quote is left open after row 1/],
  ])('refuses a file with %s, and leaves it alone', (_, content, message) => {
    const logger = reopen(content);
    expect(() => logger.logMetrics({ b: 3 })).toThrow(message);
    expect(readFileSync(fileOf(logger))).toEqual(Buffer.from(content));
  });

  test('drops a line that was cut short, and says so once', () => {
    const warnings = captureWarnings();
    const logger = reopen('step,a\n0,0.25\n1,0.1');
    logger.logMetrics({ a: 0.125 });
    expect(textOf(logger)).toBe('step,a\n0,0.25\n1,0.125\n');
    expect(warnings).toEqual([expect.stringMatching(/cut short.*1,0\.1$/)]);
  });
});

describe('resuming', () => {
  function interrupted(dir) {
    const logger = new CsvLogger({ dir });
    logSteps(logger, 0, 2);
    logger.logConfusionMatrix('early', [[1]]);
    const state = structuredClone(logger.stateDict());
    logSteps(logger, 2, 5, () => ({ loss: 9, late: 9 }));
    logger.logConfusionMatrix('late', [[1]]);
    logger.save();
    appendFileSync(fileOf(logger), '5,9');
    return state;
  }

  test.each([false, true])('gives the files of an unbroken run (overwrite: %s)', (overwrite) => {
    captureWarnings();
    const [before, dir] = [scratchDir(), scratchDir()];
    const state = interrupted(before);
    cpSync(before, dir, { recursive: true });
    const logger = new CsvLogger({ dir, overwrite });
    expect(logger.version).toBe(1);
    logger.loadStateDict(state);
    logger.logMetrics({ loss: 2 });
    expect(textOf(logger)).toBe('step,loss\n0,0\n1,1\n2,2\n');
    expect(JSON.parse(readFileSync(join(logger.logDir, 'confusion-matrices.json')))).toEqual([
      { name: 'early', step: 1, labels: ['0'], counts: [[1]] },
    ]);
    expect(readdirSync(logger.rootDir)).toEqual(['version_0']);
  });

  test("never cuts another run's log", () => {
    const state = interrupted(scratchDir());
    const dir = scratchDir();
    const other = new CsvLogger({ dir });
    logSteps(other, 0, 9);
    const text = textOf(other);
    expect(() => new CsvLogger({ dir }).loadStateDict(state)).toThrow(/another run/);
    expect(textOf(other)).toBe(text);
  });

  test('goes on with a warning if the log is gone', () => {
    const warnings = captureWarnings();
    const logger = new CsvLogger({ dir: scratchDir() });
    logger.loadStateDict(interrupted(scratchDir()));
    logger.logMetrics({ loss: 2 });
    expect(textOf(logger)).toBe('step,loss\n2,2\n');
    expect(warnings).toEqual([expect.stringContaining('0 of the 2 rows')]);
  });
});

describe('folders', () => {
  test.each(['..', '../x', 'a/../../x', 'a\\..\\..', '/x', '\\x', 'C:x', 'a\0'])('%j is no name or version', (path) => {
    const dir = scratchDir();
    expect(() => new CsvLogger({ dir, name: path })).toThrow(/inside the logger's dir/);
    expect(() => new CsvLogger({ dir, version: path })).toThrow(/inside the logger's dir/);
    const state = { ...new CsvLogger({ dir }).stateDict(), folder: { version: path, runId: 'x' } };
    expect(() => new CsvLogger({ dir }).loadStateDict(state)).toThrow(/inside the logger's dir/);
  });

  test('the next version follows the highest, and is made only when needed', () => {
    const dir = scratchDir();
    for (const name of ['version_2', 'version_10', 'version_x']) mkdirSync(join(dir, name));
    const logger = new CsvLogger({ dir, name: '' });
    logger.finalize('success');
    expect(readdirSync(dir)).toHaveLength(3);
    expect(logger.version).toBe(11);
    expect(statSync(join(dir, 'version_11')).isDirectory()).toBe(true);
  });
});

describe('processes', () => {
  test('jobs that start at once each get their own versions', async () => {
    const dir = scratchDir();
    const jobs = range(0, 3).map(() => launch(fixture('job.ts'), ['race', dir]));
    await Promise.all(jobs.map(({ child }) => once(child.stdout, 'data')));
    for (const { child } of jobs) child.stdin.end('go');
    await Promise.all(jobs.map(({ ended }) => ended));
    const texts = range(0, 120).map((version) => textOf(new CsvLogger({ dir, version })));
    const expected = jobs.flatMap(({ child }) => range(0, 40).map((step) => `step,pid\n${step},${child.pid}\n`));
    expect(texts.sort()).toEqual(expected.sort());
  });

  test('kills leave one header and whole rows with no gap', async () => {
    captureWarnings();
    const dir = scratchDir();
    for (let kills = 0; kills < 3; kills++) {
      const { child, ended } = launch(fixture('job.ts'), ['endless', dir]);
      await once(child.stdout, 'data');
      child.kill('SIGKILL');
      await ended;
    }
    const logger = new CsvLogger({ dir, version: 0 });
    logger.logMetrics({ third: 1 / 3 });
    const [header, ...rows] = rowsOf(logger);
    expect(rows.length).toBeGreaterThan(750);
    expect(rows.map((row) => [row.length, +row[0], +row[1]])).toEqual(rows.map((_, i) => [header.length, i, 1 / 3]));
  });

  test('a crash loses no buffered row', async () => {
    const dir = scratchDir();
    expect((await launch(fixture('job.ts'), ['crash', dir]).ended).code).toBe(1);
    expect(textOf(new CsvLogger({ dir, version: 0 }))).toBe('step,loss\n0,0\n1,1\n2,2\n');
  });
});
