import { setImmediate } from 'node:timers/promises';
import { Command } from 'commander';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DataLoader, DataModule } from '../src/index.ts';

afterEach(() => void vi.unstubAllEnvs());

class Recording extends DataModule {
  calls = [];
  async prepareData() {
    await setImmediate();
    this.calls.push('prepare');
  }
  setup(stage?) {
    this.calls.push(`setup ${stage}`);
  }
}
const flagsOf = (dm) => [dm.hasPreparedData, dm.hasSetupFit, dm.hasSetupTest];

describe('hooks', () => {
  test.each([
    ['fit', [false, true, false]],
    ['test', [false, false, true]],
    [undefined, [false, true, true]],
  ])('setup(%s) sets its flags at once, on that instance only', (stage, flags) => {
    const [dm, other] = [new Recording(), new Recording()];
    dm.setup(stage);
    expect(flagsOf(dm)).toEqual(flags);
    expect(flagsOf(other)).toEqual([false, false, false]);
  });

  test('setup by hand is not repeated, and setup() does only what is left', () => {
    const dm = new Recording();
    for (const stage of ['fit', 'fit', undefined, 'test', undefined]) dm.setup(stage);
    expect(dm.calls).toEqual(['setup fit', 'setup test']);
  });

  test('two prepareData calls at once run the body once, and both wait for it', async () => {
    const dm = new Recording();
    const [first, second] = [dm.prepareData(), dm.prepareData()];
    expect(dm.hasPreparedData).toBe(false);
    await second;
    expect([dm.hasPreparedData, dm.calls]).toEqual([true, ['prepare']]);
    await Promise.all([first, dm.prepareData()]);
    expect(dm.calls).toEqual(['prepare']);
  });

  test('a hook that throws or rejects does not count, and can run again', async () => {
    let broken = true;
    class Flaky extends DataModule {
      async prepareData() {
        if (broken) throw new Error('offline');
      }
      setup() {
        if (broken) throw new Error('no file');
      }
    }
    const dm = new Flaky();
    await expect(dm.prepareData()).rejects.toThrow('offline');
    expect(() => dm.setup()).toThrow('no file');
    expect(flagsOf(dm)).toEqual([false, false, false]);
    broken = false;
    await dm.prepareData();
    dm.setup();
    expect(flagsOf(dm)).toEqual([true, true, true]);
  });

  test('an unknown stage is refused', () => {
    expect(() => new Recording().setup('train')).toThrow(/Unknown stage 'train'/);
  });

  test('off rank zero, prepareData is skipped but counts, and setup runs', async () => {
    vi.stubEnv('RANK', '1');
    const dm = new Recording();
    await dm.prepareData();
    dm.setup('fit');
    expect([dm.hasPreparedData, dm.calls]).toEqual([true, ['setup fit']]);
  });

  test('hooks are tracked through super, private fields, class fields and calls from other hooks', async () => {
    class Child extends Recording {
      #mark = 'child';
      async prepareData() {
        await super.prepareData();
        this.calls.push(this.#mark);
      }
      setup = async (stage) => {
        await this.prepareData();
        super.setup(stage);
      };
    }
    const dm = new Child();
    await Promise.all([dm.setup('fit'), dm.setup('fit'), dm.prepareData()]);
    expect(dm.calls).toEqual(['prepare', 'child', 'setup fit']);
    expect(flagsOf(dm)).toEqual([true, true, false]);
  });

  test("a setup that calls setup('fit') does not wait for itself", async () => {
    class Nested extends Recording {
      async setup(stage?) {
        await setImmediate();
        if (stage === undefined) await this.setup('fit');
        super.setup(stage);
      }
    }
    const dm = new Nested();
    await dm.setup();
    expect(dm.calls).toEqual(['setup fit', 'setup undefined']);
  });
});

describe('members', () => {
  test('transforms and dims come from the constructor and can be set', () => {
    const [train, val, other] = [() => 1, () => 2, () => 3];
    const dm = new Recording({ trainTransforms: train, valTransforms: val, dims: [1, 28, 32] });
    expect([dm.trainTransforms, dm.valTransforms, dm.testTransforms]).toEqual([train, val, undefined]);
    expect([dm.size(), dm.size(0), dm.size(-1)]).toEqual([[1, 28, 32], 1, 32]);
    expect(() => dm.size(3)).toThrow(/Recording has no dimension 3/);
    Object.assign(dm, { testTransforms: other, dims: [5] });
    expect([dm.testTransforms, dm.size(0)]).toEqual([other, 5]);
  });

  test('the defaults', () => {
    const dm = new Recording();
    const batch = {};
    expect([dm.name, dm.dims, dm.trainer, dm.stateDict()]).toEqual(['Recording', [], null, {}]);
    expect([dm.valDataloader(), dm.testDataloader()]).toEqual([undefined, undefined]);
    expect(dm.transferBatchToDevice(batch, 'cpu')).toBe(batch);
    expect(() => dm.trainDataloader()).toThrow(/Override trainDataloader/);
  });

  test('a subclass gives several loaders and keeps state', () => {
    class Scaled extends DataModule {
      scale = 1;
      valDataloader() {
        return [[1], [2, 3]].map((rows) => new DataLoader(rows, { transform: (row) => row * this.scale }));
      }
      stateDict() {
        return { scale: this.scale };
      }
      loadStateDict({ scale }) {
        this.scale = scale;
      }
    }
    const dm = new Scaled();
    dm.loadStateDict(Object.assign(new Scaled(), { scale: 10 }).stateDict());
    expect(dm.valDataloader().map(([batch]) => [...batch.data])).toEqual([[10], [20, 30]]);
  });
});

describe('options', () => {
  class Rows extends DataModule.withOptions({
    batchSize: { type: 'int', default: 32, min: 1, help: 'rows in a batch' },
    valShare: { type: 'number', default: 0.1 },
    dataURL: { type: 'string' },
    order: { type: 'string', choices: ['up', 'down'], default: 'up' },
    shuffle: { type: 'boolean', default: true },
    noCache: { type: 'boolean', default: false },
  }) {}
  const defaults = { batchSize: 32, valShare: 0.1, order: 'up', shuffle: true, noCache: false };

  test.each([
    ['', {}],
    ['--batch-size 8 --val-share=-1e-2 --data-url 007', { batchSize: 8, valShare: -0.01, dataURL: '007' }],
    ['--no-cache', { noCache: true }],
    ['--no-cache --batch-size 2', { noCache: true, batchSize: 2 }],
    ['--shuffle false --no-cache=YES', { shuffle: false, noCache: true }],
    ['--shuffle 0 --shuffle', { shuffle: true }],
    ['--no-shuffle', { shuffle: false }],
    ['train --lr 0.1 -v --batch-size 4 --batch 9 --help -- --order down', { batchSize: 4 }],
  ])('reads "%s"', (line, expected) => {
    expect(Rows.fromArgs(line.split(' ')).options).toEqual({ ...defaults, ...expected });
  });

  test.each([
    ['--shuffle maybe', /--shuffle.*'maybe'.*true or false/],
    ['--batch-size 1.5', /--batch-size.*whole number/],
    ['--batch-size 12abc', /whole number/],
    ['--batch-size=', /whole number/],
    ['--batch-size 0', /at least 1/],
    ['--batch-size', /--batch-size.*missing/],
    ['--val-share Infinity', /a number/],
    ['--order sideways', /one of up, down/],
  ])('refuses "%s"', (line, message) => {
    expect(() => Rows.fromArgs(line.split(' '))).toThrow(message);
  });

  test('overrides win, falsy ones too, and must be options', () => {
    const dm = Rows.fromArgs(['--batch-size', '8', '--shuffle'], { valShare: 0, shuffle: false, batchSize: undefined });
    expect(dm).toBeInstanceOf(Rows);
    expect(dm.options).toMatchObject({ batchSize: 8, valShare: 0, shuffle: false });
    expect(() => Rows.fromArgs([], { batchsize: 2 })).toThrow(/no option "batchsize"/);
    expect(() => new Rows({ batchSize: '2' })).toThrow(/must be a whole number, not '2'/);
  });

  test('flags join a parent parser, whose own win, and the parser or its values make the module', () => {
    const parent = new Command().option('-b, --batch-size <rows>', 'ours', '64').option('--lr <rate>');
    const help = Rows.addArgs(parent).helpInformation();
    expect(help.match(/--batch-size/g)).toHaveLength(1);
    expect(help).toMatch(/ours[^]*--val-share <number> +\(default: 0.1\)/);
    parent.parse(['--lr', '1', '--data-url', 'a', '--no-shuffle'], { from: 'user' });
    const expected = { ...defaults, batchSize: 64, dataURL: 'a', shuffle: false };
    expect(Rows.fromArgs(parent).options).toEqual(expected);
    expect(Rows.fromArgs(parent.opts()).options).toEqual(expected);
  });

  test("a parser that has not parsed yet reads the process's arguments", () => {
    const spy = vi.spyOn(process, 'argv', 'get').mockReturnValue(['node', 'main.js', '--batch-size', '3']);
    expect([Rows.fromArgs(Rows.addArgs()).options.batchSize, Rows.fromArgs().options.batchSize]).toEqual([3, 3]);
    spy.mockRestore();
  });

  test('a subclass adds options and changes defaults, and leaves its parent alone', () => {
    class More extends Rows.withOptions({
      file: { type: 'string', required: true },
      batchSize: { type: 'int', default: 2 },
    }) {}
    expect(More.fromArgs(['--file', 'f']).options).toEqual({ ...defaults, batchSize: 2, file: 'f' });
    expect(() => More.fromArgs([])).toThrow(/--file\) is required/);
    expect(new Rows().options).toEqual(defaults);
  });

  test.each([
    [{ batch_size: { type: 'int' } }, /camelCase/],
    [{ size: { type: 'float' } }, /Use int, number/],
    [{ size: { type: 'int', default: 0.5 } }, /default of size/],
    [{ dims: { type: 'int' } }, /another name/],
  ])('refuses the schema %j', (schema, message) => {
    expect(() => DataModule.withOptions(schema)).toThrow(message);
  });
});
