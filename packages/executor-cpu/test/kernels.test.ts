import { CpuExecutor } from '@x/executor-cpu';
import { GraphBuilder, printGraph } from '@x/graph';
import { describe, expect, test } from 'vitest';
import {
  attention,
  embedding,
  normalization,
  ordering,
  product,
  recurrence,
  smallFilter,
  tangle,
  vocabulary,
  window,
} from './random-graphs.ts';
import { chooser, expectClose, executors, reference, runTwice } from './support.ts';

const MORE = Number(process.env.X_TRAIN_FUZZ ?? 1);

const inBFloat16 = await CpuExecutor.start({ threads: 2, precision: 'bfloat16' }).catch(() => undefined);

describe('precision bfloat16', () => {
  test('is refused by kernels that do not have it', () =>
    expect(CpuExecutor.start({ instructionSet: 'wasm', precision: 'bfloat16' })).rejects.toThrow(/AVX-512 BF16/));

  // The processor decides whether this can run, so it may skip under CI too.
  test.skipIf(!inBFloat16)(
    'gives the float32 result for factors that it holds exactly, and rounds others to the nearest',
    () => {
      const cut = (values) => new Float32Array(new Uint32Array(values.buffer).map((bits) => bits & 0xffff0000).buffer);
      for (let seed = 0; seed < 100; seed++) {
        const choose = chooser(seed);
        const graph = choose.of(product, product, window)(choose);
        const inputs = graph.inputs.map((type) => cut(choose.elements(type)));
        expectClose(runTwice(inBFloat16, graph, inputs, []), runTwice(executors[0][1], graph, inputs, []), () =>
          printGraph(graph),
        );
      }
      const b = new GraphBuilder();
      const x = b.input({ dtype: 'float32', shape: [32, 32] });
      const square = (value) =>
        runTwice(inBFloat16, b.finish([b.matMul(x, x)]), [new Float32Array(1024).fill(value)], [])[0][0];
      expect([1 + 2 ** -9, 1 + 3 * 2 ** -9, NaN].map(square)).toEqual([32, 32 * (1 + 2 ** -7) ** 2, NaN]);
    },
  );
});

describe('the kernels', () => {
  test.each([
    ['tangles of loops', tangle, 120],
    ['products', product, 60],
    ['windows', window, 80],
    ['filters of 3 by 3', smallFilter, 14],
    ['normalizations', normalization, 6],
    ['embeddings', embedding, 16],
    ['recurrent layers', recurrence, 12],
    ['attentions', attention, 30],
    ['losses over a vocabulary', vocabulary, 12],
    ['ops along an axis', ordering, 20],
  ])('give what TensorFlow.js gives, and the same bits again, for random %s', (_, make, count) => {
    for (let seed = 0; seed < count * MORE; seed++) {
      const choose = chooser(seed);
      const graph = make(choose);
      const given = [graph, graph.inputs.map(choose.elements), graph.state.map(choose.elements)];
      const expected = reference(...given);
      for (const [name, executor] of executors) {
        const actual = runTwice(executor, ...given);
        expectClose(actual, expected, () => `seed ${seed} on ${name}:\n${printGraph(graph)}`);
        const bytes = (results) => Buffer.concat(results.map(({ buffer }) => Buffer.from(buffer)));
        expect(bytes(runTwice(executor, ...given)).equals(bytes(actual))).toBe(true);
      }
    }
  });

  /** Its Taylor series, which is exact to double precision for small x. */
  function erf(x) {
    let sum = 0;
    for (let n = 0, term = x; n < 20; term *= (-x * x) / ++n) sum += term / (2 * n + 1);
    return (2 / Math.sqrt(Math.PI)) * sum;
  }

  function graphOf(op, size) {
    const b = new GraphBuilder();
    return b.finish([b.op(op, [b.input({ dtype: 'float32', shape: [size] })])]);
  }

  test.each(
    Object.entries({
      exp: Math.exp,
      sin: Math.sin,
      cos: Math.cos,
      expm1: Math.expm1,
      log: Math.log,
      log1p: Math.log1p,
      tanh: Math.tanh,
      sigmoid: (x) => 1 / (1 + Math.exp(-x)),
    }),
  )('%s is good to six digits, from 1e-30 to 1e30', (op, exact) => {
    const x = Float32Array.from(
      { length: 4000 },
      (_, i) => (i % 2 ? -1 : 1) * 10 ** (i < 1000 ? (i / 1000 - 0.5) * 60 : i / 1000 - 2),
    );
    for (const [, executor] of executors) {
      const [y] = runTwice(executor, graphOf(op, x.length), [x], []);
      const isOff = (value, i) =>
        !Object.is(y[i], Math.fround(exact(value))) &&
        !(Math.abs(y[i] - exact(value)) <= 1e-6 * Math.abs(exact(value)) + 2e-38);
      expect([...x.filter(isOff)]).toEqual([]);
    }
  });

  test('erf keeps its digits near 0, and JavaScript keeps its denormal numbers', () => {
    for (const [, executor] of executors)
      for (const x of [1e-10, -0.01, 0.49, 0.51])
        expect(runTwice(executor, graphOf('erf', 1), [Float32Array.of(x)], [])[0][0] / erf(x)).toBeCloseTo(1, 5);
    expect(Number.MIN_VALUE * Number('2')).toBe(1e-323);
  });
});
