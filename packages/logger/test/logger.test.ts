import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { CsvLogger, Logger, LoggerGroup, rankZeroExperiment, ReportLogger, TensorBoardLogger } from '../src/index.ts';
import { logSteps, setEnv } from './support.ts';

class MemoryLogger extends Logger {
  name = 'memory';
  version = 1;
  calls = [];
  logMetrics(metrics, step) {
    this.calls.push([metrics, step]);
  }
  logHyperparams(params) {
    this.calls.push([params]);
  }
  save() {
    this.calls.push('save');
  }
}

const allOnDisk = (dir) =>
  new LoggerGroup([
    new CsvLogger({ dir }),
    new TensorBoardLogger({ dir }),
    new ReportLogger({ file: join(dir, 'report.html') }),
  ]);

describe('Logger', () => {
  test('is abstract, has no folder by default, and saves when finalized', async () => {
    expect(() => new Logger()).toThrow(/abstract/);
    const logger = new MemoryLogger();
    expect([logger.rootDir, logger.logDir, logger.groupSeparator]).toEqual([undefined, undefined, '/']);
    await logger.logGraph({});
    await logger.finalize('failed');
    expect(logger.calls).toEqual(['save']);
  });

  test.each([
    [[{ loss: '0.3' }], /"loss" must be a number, not string/],
    [[{ loss: undefined }], /"loss" must be a number/],
    [[new Map([['loss', 1]])], /plain object/],
    [[Promise.resolve({ loss: 1 })], /plain object/],
    [[null], /plain object/],
    [[{ step: 1 }], /cannot be named "step"/],
    [[{ '': 1 }], /1 to 1000 characters/],
    [[{ loss: 1 }, 1.5], /whole number/],
    [[{ loss: 1 }, -1], /whole number/],
  ])('refuses logMetrics(...%o) and writes nothing', (args, message) => {
    const dir = scratchDir();
    expect(() => allOnDisk(dir).logMetrics(...args)).toThrow(message);
    expect(readdirSync(dir)).toEqual([]);
  });

  test('refuses metric names without end', () => {
    const logger = new CsvLogger({ dir: scratchDir() });
    const metrics = Object.fromEntries(Array.from({ length: 10_001 }, (_, i) => [`loss_${i}`, 0]));
    expect(() => logger.logMetrics(metrics)).toThrow(/at most 10000 metric names/);
  });
});

describe('hyperparameters', () => {
  function stored(params, Class = CsvLogger) {
    const logger = new Class({ dir: scratchDir() });
    logger.logHyperparams(params);
    return JSON.parse(readFileSync(join(logger.logDir, 'hparams.json'), 'utf8'));
  }

  test('are flattened, and what JSON cannot hold becomes text', () => {
    const params = {
      optimizer: { lr: 0.1, betas: [0.9, 0.99], groups: new Map([['bias', { decay: false }]]) },
      clip: Infinity,
      floor: NaN,
      seed: 7n,
      loss: function crossEntropy() {},
      resume: null,
      unset: undefined,
    };
    expect(stored(params)).toEqual({
      'optimizer/lr': 0.1,
      'optimizer/betas': '[ 0.9, 0.99 ]',
      'optimizer/groups/bias/decay': false,
      clip: 'Infinity',
      floor: 'NaN',
      seed: '7',
      loss: 'crossEntropy',
      resume: 'null',
    });
  });

  test("use the logger's groupSeparator", () => {
    class Dotted extends CsvLogger {
      get groupSeparator() {
        return '.';
      }
    }
    expect(stored({ a: { b: 1 } }, Dotted)).toEqual({ 'a.b': 1 });
  });

  test('treat __proto__ as a name', () => {
    expect(Object.entries(stored(JSON.parse('{"__proto__": 1}')))).toEqual([['__proto__', 1]]);
  });

  test('refuse a cycle and a clash', () => {
    const cycle = {};
    cycle.self = cycle;
    expect(() => stored(cycle)).toThrow(/cycle/);
    expect(() => stored({ 'a/b': 1, a: { b: 2 } })).toThrow(/flatten to "a\/b"/);
  });
});

describe('ranks', () => {
  const launchers = [
    { RANK: '1' },
    { PMI_RANK: '1', PMI_SIZE: '2' },
    { OMPI_COMM_WORLD_RANK: '1', OMPI_COMM_WORLD_SIZE: '2' },
    { SLURM_PROCID: '1', SLURM_NTASKS: '2', SLURM_STEP_NUM_TASKS: '2', SLURM_STEP_ID: '0' },
  ];

  test.each(launchers)('under %o, nothing is written', async (variables) => {
    const state = allOnDisk(scratchDir()).stateDict();
    setEnv(variables);
    const dir = scratchDir();
    const logger = allOnDisk(dir);
    expect(logger.logDir).toBeUndefined();
    logger.logHyperparams({ lr: 1 });
    logSteps(logger, 0, 3);
    logger.logGraph({ toJSON: () => ({ config: { layers: [] } }) });
    logger.logHistogram('weights', [1, 2]);
    logger.logImage('image', { data: [0], shape: [1, 1] });
    logger.logText('note', 'hello');
    logger.logConfusionMatrix('confusion', [[1]]);
    logger.stateDict();
    logger.loadStateDict(state);
    await logger.finalize('success');
    expect(readdirSync(dir)).toEqual([]);
  });

  test('rank zero creates its experiment once, when first asked', () => {
    const create = vi.fn(() => ({}));
    const experiment = rankZeroExperiment(create);
    expect(create).not.toHaveBeenCalled();
    expect(experiment()).toBe(experiment());
    expect(create).toHaveBeenCalledOnce();
  });

  test('other ranks get a stand-in that takes anything', async () => {
    setEnv({ RANK: '3' });
    const create = vi.fn();
    const dummy = rankZeroExperiment(create)();
    dummy[0].addImage('x').charts.name = 1;
    delete dummy.anything;
    expect(new dummy.Table().add(1).length.name()).toBe(dummy);
    expect(await dummy.upload()).toBe(dummy);
    expect([...dummy.runs, ...(await Array.fromAsync(dummy))]).toEqual([]);
    expect([`${dummy}`, JSON.stringify(dummy), typeof inspect(dummy)]).toEqual(['', '""', 'string']);
    expect(create).not.toHaveBeenCalled();
  });
});

describe('LoggerGroup', () => {
  test('puts different kinds in one folder, and two of a kind in two', () => {
    const dir = scratchDir();
    const group = new LoggerGroup([new MemoryLogger(), allOnDisk(dir), new CsvLogger({ dir })]);
    group.logMetrics({ loss: 1 });
    expect(group.loggers.map(({ version }) => version)).toEqual([1, 0, 0, undefined, 1]);
    expect([group.name, group.logDir]).toEqual(['logs', join(dir, 'logs/version_0')]);
  });

  test('makes a promise only if a member does, and reaches all even if one fails', async () => {
    const [first, second] = [new MemoryLogger(), new MemoryLogger()];
    const group = new LoggerGroup([first, second]);
    expect(group.logMetrics({ a: 1 }, 0)).toBeUndefined();
    first.save = () => {
      throw new Error('at once');
    };
    expect(() => group.save()).toThrow('at once');
    first.save = () => Promise.reject(new Error('later'));
    await expect(group.finalize('success')).rejects.toThrow('later');
    expect(second.calls).toEqual([[{ a: 1 }, 0], 'save', 'save']);
  });

  test("takes a user's logger whose methods return values", () => {
    const logger = new MemoryLogger();
    logger.logMetrics = (metrics) => logger.calls.push(metrics);
    expect(new LoggerGroup([logger]).logMetrics({ a: 1 })).toBeUndefined();
  });

  test('resumes with loggers added and reordered, all in the same folder', () => {
    const dir = scratchDir();
    const first = new LoggerGroup([new CsvLogger({ dir })]);
    logSteps(first, 0, 2);
    const state = first.stateDict();
    const second = new LoggerGroup([new TensorBoardLogger({ dir }), new CsvLogger({ dir })]);
    second.loadStateDict(state);
    second.logMetrics({ loss: 2 }, 2);
    expect(readdirSync(join(dir, 'logs'))).toEqual(['version_0']);
    expect(readFileSync(join(second.logDir, 'metrics.csv'), 'utf8')).toBe('step,loss\n0,0\n1,1\n2,2\n');
  });

  test('refuses what is not a logger, or not its state', () => {
    expect(() => new LoggerGroup([CsvLogger])).toThrow(/instances of Logger/);
    expect(() => new LoggerGroup([]).loadStateDict({ kind: 'csv' })).toThrow(/not the state of a LoggerGroup/);
  });
});
