import { CpuExecutor } from '@x/executor-cpu';
import { XlaExecutor } from '@x/executor-xla';
import { allocate, GraphBuilder } from '@x/graph';
import { executorTests } from '@x/graph/suite';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { oracle } from '../compile/oracle.ts';
import { expectClose } from '../support.ts';

/** `npm run xla:cpu` sets it. CI runs these tests in a step of its own. */
const plugin = process.env.X_TRAIN_PJRT;
const xla = plugin && new XlaExecutor({ plugin });
const kernels = await CpuExecutor.start();

/** Runs on both executors what `write` gives. It makes inputs with `floats`, whose few values make ties. */
function onBoth(write) {
  const [b, inputs] = [new GraphBuilder(), []];
  const floats = (...shape) => {
    const type = { dtype: 'float32', shape };
    inputs.push(allocate(type).map((_, at) => Math.round(3 * Math.sin(at * at + inputs.length))));
    return b.input(type);
  };
  const graph = b.finish(write(b, floats));
  return [xla, kernels].map((executor) =>
    executor
      .prepare(graph)
      .run(inputs, [])
      .flatMap((output) => [...output]),
  );
}

describe.skipIf(!xla)('on XLA', () => {
  test.each(executorTests)('$name', ({ run }) => run(xla, oracle));

  test('windows of any size and stride give what our kernels give', () => {
    const axis = fc.record({
      window: fc.integer({ min: 1, max: 6 }),
      stride: fc.integer({ min: 1, max: 4 }),
      more: fc.nat(6),
    });
    const large = { window: 6, stride: 2, more: 3 };
    const check = (axes, pad, depthwise) => {
      const [window, strides] = [axes.map(({ window }) => window), axes.map(({ stride }) => stride)];
      const [actual, expected] = onBoth((b, floats) => {
        const [x, filter] = [floats(2, ...axes.map(({ window, more }) => window + more), 3), floats(...window, 3, 2)];
        const attrs = { strides, pad, depthwise };
        const y = b.op('conv', [x, filter], attrs);
        const dy = floats(...y.shape);
        const pools = ['max', 'mean'].flatMap((kind) => {
          const pooled = b.op('pool', [x], { kind, window, strides, pad });
          return [pooled, b.op('poolGrad', [x, floats(...pooled.shape)], { kind, window, strides, pad })];
        });
        const gradients = [
          b.op('convInputGrad', [dy, filter], { ...attrs, shape: x.shape }),
          b.op('convFilterGrad', [x, dy], { ...attrs, shape: filter.shape }),
        ];
        return [y, ...gradients, ...pools];
      });
      expectClose(actual, expected);
    };
    const property = fc.property(fc.tuple(axis, axis), fc.constantFrom('same', 'valid'), fc.boolean(), check);
    fc.assert(property, { seed: 1, numRuns: 14, examples: [[[large, large], 'same', false]] });
  });

  test('ties, NaN, repeated indices and division by zero give what our kernels give', () => {
    const [actual, expected] = onBoth((b, floats) => {
      const ints = (...values) => b.constant(values, [values.length], 'int32');
      const withNaN = b.add(floats(5), b.constant([0, 0, NaN, 0, NaN]));
      const numbers = b.cast(floats(6), 'int32');
      return [
        b.op('scatterSet', [floats(4, 2), floats(5, 2), ints(3, 1, 3, 3, 1)]),
        b.op('argMax', [withNaN], { axis: 0 }),
        ...b.apply('topK', [floats(2, 9)], { k: 5 }),
        ...b.apply('topK', [withNaN], { k: 3 }),
        ...['floorDiv', 'mod'].map((op) => b.op(op, [numbers, ints(0, 2, -2, 0, -1, 3)])),
        b.op('pow', [b.add(b.mul(numbers, 0), ints(0, 3, -1, 2, 1, 2)), ints(64, 70, -3, -1, -5, 31)]),
        b.matMul(floats(2, 1, 4, 3), floats(3, 5, 4), true, true),
        b.matMul(floats(3, 4), floats(2, 4, 5)),
        b.matMul(floats(2, 4, 3), floats(4, 5), true),
      ];
    });
    const unsigned = (values) => values.map((value) => value + 0);
    expect(unsigned(actual)).toEqual(unsigned(expected));
  });
});
