import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GraphBuilder } from '@x/graph';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { XlaExecutor } from '../src/index.ts';
import { Device } from '../src/pjrt/device.ts';
import { plugin, runModule } from './stand-in.ts';

const floats = (...shape) => ({ dtype: 'float32', shape });

/** A step of least squares on the rows of a table, as source text for other processes. */
const STEP = `
  import { GraphBuilder } from '@x/graph';
  import { XlaExecutor } from './src/index.ts';
  const executor = new XlaExecutor({ plugin: process.env.X_TRAIN_PJRT, cacheFolder: process.env.CACHE });
  function stepFor(rows) {
    const b = new GraphBuilder();
    const [x, w] = [b.input({ dtype: 'float32', shape: [rows, 1] }), b.state({ dtype: 'float32', shape: [1, 512] })];
    const y = b.matMul(x, w);
    const program = executor.prepare(b.finish([b.op('sumOfSquares', [y])], [b.op('sgd', [w, b.matMul(x, y, true), 0.25])]));
    return () => program.run([new Float32Array(rows).fill(1)], [weight])[0][0];
  }
  const weight = executor.store({ dtype: 'float32', shape: [1, 512] }, new Float32Array(512).fill(1));`;

/** Gives what the code printed, and what the device did meanwhile. */
function watch(code, variables) {
  const log = join(scratchDir(), 'log');
  const output = runModule(STEP + code, { STAND_IN_LOG: log, ...variables });
  return { output, log: readFileSync(log, 'utf8').trim().split('\n') };
}

function run(executor, types, write, ...inputs) {
  const b = new GraphBuilder();
  const program = executor.prepare(b.finish([write(b, ...types.map((type) => b.input(type)))].flat()));
  return [...program.run(inputs, [])[0]];
}

afterEach(() => vi.restoreAllMocks());

describe.skipIf(!plugin)('on the stand-in', () => {
  test('a step gives its loss before its update has run, so the next batch is sent meanwhile', () => {
    const { output, log } = watch('const step = stepFor(2); console.log(step(), step(), step());');
    expect(output).toBe('1024 256 64');
    const [forward, update] = ['execute, donating 0', 'execute, donating 1'];
    expect(log.slice(-8)).toEqual(['upload', forward, 'download', 'upload', update, forward, 'download', update]);
  });

  test('a second process compiles nothing, unless the cache is damaged or the flags differ', () => {
    const CACHE = scratchDir();
    const compilations = (variables) => {
      const { output, log } = watch('const step = stepFor(2); console.log(step(), step());', { CACHE, ...variables });
      expect(output).toBe('1024 256');
      return log.filter((line) => line === 'compile').length;
    };
    expect([compilations(), compilations()]).toEqual([2, 0]);
    const file = join(CACHE, readdirSync(CACHE)[0]);
    writeFileSync(file, readFileSync(file).fill(0, 2000, 2008));
    expect(compilations()).toBe(1);
    expect(compilations({ XLA_FLAGS: '--xla_gpu_deterministic_ops=false' })).toBe(2);
  });

  test('running out of memory gives the sizes and the cures, and a smaller batch then goes on', () => {
    const code = `
      try { stepFor(8192)(); } catch (error) { console.log(error.message); }
      console.log(executor.memory().used, stepFor(2)());`;
    const [message, after] = watch(code, { STAND_IN_MEMORY: String(2 ** 23) }).output.split('\n');
    expect(message).toMatch(/out of memory, with 1 MB of 8 MB in use.* 17 MB for a batch .*smaller batches.*LoRA/);
    expect(after).toBe('2048 1024');
  });

  test('runs that succeed or fail leave no buffer behind', () => {
    const executor = new XlaExecutor({ plugin });
    const before = executor.memory().used;
    const b = new GraphBuilder();
    const [index, table] = [b.input({ dtype: 'int32', shape: [1] }), b.state(floats(2))];
    const picked = b.op('gather', [table, index], { axis: 0, batchDims: 0 });
    const program = executor.prepare(b.finish([picked], [b.add(table, picked)]));
    const state = [executor.store(floats(2), Float32Array.of(1, 2))];
    for (const turn of [1, 2]) {
      expect(program.run([Int32Array.of(0)], state)).toEqual([Float32Array.of(turn)]);
      expect(() => program.run([Int32Array.of(7)], state)).toThrow('The index 7 is not in [0, 2).');
    }
    expect(() => program.run([Int32Array.of(0, 1)], state)).toThrow('cannot be made from a Int32Array of 2');
    expect(() => program.run([Float32Array.of(0)], state)).toThrow('cannot be made from a Float32Array');
    state[0].dispose();
    expect(() => program.run([Int32Array.of(0)], state)).toThrow('disposed');
    expect(executor.memory().used).toBe(before);
  });

  test('bfloat16 rounds the factors, and not their sum or an outer product', () => {
    const [exact, rounding] = ['float32', 'bfloat16'].map((precision) => new XlaExecutor({ plugin, precision }));
    const dot = (executor, values) => {
      const types = [floats(1, values.length), floats(values.length, 1)];
      return run(
        executor,
        types,
        (b, x, y) => b.matMul(x, y),
        Float32Array.from(values),
        new Float32Array(values.length).fill(1),
      )[0];
    };
    expect([dot(exact, [257, 0]), dot(rounding, [257, 0])]).toEqual([257, 256]);
    expect([dot(rounding, [256, 1]), dot(rounding, [257])]).toEqual([257, 257]);
    const conv = (b, x, filter) => b.op('conv', [x, filter], { strides: [1, 1], pad: 'valid', depthwise: false });
    const types = [floats(1, 1, 1, 2), floats(1, 1, 2, 1)];
    expect(
      [exact, rounding].flatMap((each) => run(each, types, conv, Float32Array.of(257, -256), Float32Array.of(1, 1))),
    ).toEqual([1, 0]);
  });

  test('an XLA that has dropped a flag for speed still compiles, but not one that cannot be deterministic', () => {
    const { compile } = Device.prototype;
    function doubleWithout(flag) {
      vi.spyOn(Device.prototype, 'compile').mockImplementation(function (text, options) {
        const renamed = Buffer.from(options).toString('latin1').replace(flag, 'z'.repeat(flag.length));
        return compile.call(this, text, Buffer.from(renamed, 'latin1'));
      });
      return run(new XlaExecutor({ plugin }), [floats(1)], (b, x) => b.add(x, x), Float32Array.of(3));
    }
    expect(doubleWithout('triton_gemm')).toEqual([6]);
    expect(() => doubleWithout('deterministic_ops')).toThrow('No such compile option');
  });

  test('a recurrent layer is one loop, whose products may not take TF32', () => {
    const compile = vi.spyOn(Device.prototype, 'compile');
    const b = new GraphBuilder();
    const inputs = [
      [2, 50, 3],
      [3, 16],
      [4, 16],
      [1, 16],
      [2, 4],
      [2, 4],
    ].map((shape) => b.input(floats(...shape)));
    new XlaExecutor({ plugin }).prepare(
      b.finish(b.apply('recurrent', inputs, { cell: 'lstm', activation: 'tanh', gateActivation: 'sigmoid' })),
    );
    const [[text]] = compile.mock.calls;
    expect(text.match(/stablehlo\.while/g)).toHaveLength(1);
    expect(text.match(/stablehlo\.dot_general.*/g)).toEqual([
      expect.stringContaining('HIGHEST'),
      expect.stringContaining('HIGHEST'),
    ]);
  });
});
