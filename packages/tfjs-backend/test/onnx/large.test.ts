import { startOnnx } from '@x/executor-onnx';
import { CpuExecutor } from '@x/executor-cpu';
import { GraphBuilder, inferTypes } from '@x/graph';
import { beforeAll, describe, expect, test } from 'vitest';
import { testsWebGpu } from '../../../../tooling/test-tools/src/index.ts';
import { expectClose, labels, wave } from '../support.ts';

// The executors' suite has small values. Large ones take other ways: in blocks, in joined rows, or packed together.

const floats = (...shape) => ({ ...wave(shape, shape.length), dtype: 'float32' });
const positives = (...shape) => ({ ...floats(...shape), data: floats(...shape).data.map(Math.abs) });
const scalar = (value) => ({ data: Float32Array.of(value), shape: [], dtype: 'float32' });
const outputOf = (op, inputs, attrs) => floats(...inferTypes(op, inputs, attrs)[0].shape);

function windows() {
  const x = floats(8, 41, 40, 12);
  const convolutions = [
    [floats(3, 3, 12, 4), { strides: [1, 1], pad: 'same', depthwise: false }],
    [floats(5, 5, 12, 4), { strides: [2, 3], pad: 'valid', depthwise: false }],
    [floats(3, 3, 12, 2), { strides: [2, 2], pad: 'same', depthwise: true }],
  ].flatMap(([filter, attrs]) => {
    const dy = outputOf('conv', [x, filter], attrs);
    return [
      ['convBias', [x, filter, floats(dy.shape[3])], attrs],
      ['convInputGrad', [dy, filter], { ...attrs, shape: x.shape }],
      ['convFilterGrad', [x, dy], { ...attrs, shape: filter.shape }],
    ];
  });
  const poolings = ['max', 'mean'].flatMap((kind) => {
    const attrs = { kind, window: [3, 3], strides: [2, 1], pad: 'same' };
    return [
      ['pool', [x], attrs],
      ['poolGrad', [x, outputOf('pool', [x], attrs)], attrs],
    ];
  });
  return [...convolutions, ...poolings];
}

const adamOf = (rate, ...shape) => [
  'adam',
  [floats(...shape), floats(...shape), positives(...shape), floats(...shape), ...[rate, 0.9, 0.99, 0.1].map(scalar)],
];
const maskOf = (shape, seed) => ['dropoutMask', [{ ...labels(2, 99, seed), dtype: 'int32' }, scalar(0.5)], { shape }];
const indices = { ...labels(50, 20), dtype: 'int32' };
indices.data[3] = -1;

const cases = [
  ...windows().map((use) => [`${use[0]} ${JSON.stringify(use[2])}`, [use]]),
  ['updates', [adamOf(0.1, 600, 250), ...Array.from({ length: 9 }, (_, i) => adamOf(i / 10, 3, i + 1))]],
  ['a vector against short rows', [['sub', [floats(1, 1, 6), floats(3, 1001, 6)]]]],
  ['a large dropout mask', [maskOf([32, 288], 5)]],
  ['several masks', [[7], [3, 16], [1], [5, 5, 5]].map(maskOf)],
  ['sums of short rows', [['reduce', [floats(1, 2000, 3)], { kind: 'sum', axes: [1] }]]],
  ['a few rows of a large table', [['scatterAdd', [floats(50, 3), indices], { size: 500 }]]],
];

/** The results go through the state, as those of an update do. */
function run(executor, uses) {
  const b = new GraphBuilder();
  const results = uses.flatMap(([op, inputs, attrs]) =>
    b.apply(
      op,
      inputs.map((input) => b.input(input)),
      attrs,
    ),
  );
  const state = results.map((type) => (b.state(type), executor.store(type, wave(type.shape).data)));
  const program = executor.prepare(b.finish([], results));
  program.run(
    uses.flatMap(([, inputs]) => inputs.map(({ data }) => data)),
    state,
  );
  program.dispose();
  const values = state.flatMap((entry) => [...entry.read()]);
  for (const entry of state) entry.dispose();
  return values;
}

const kernels = await CpuExecutor.start();

describe.each(['cpu', ...(testsWebGpu ? ['webgpu'] : [])])('on %s', (provider) => {
  let executor;
  beforeAll(async () => void (executor = await startOnnx({ provider, threads: 2 })));
  test('a sum of large integers keeps its digits', () => {
    const b = new GraphBuilder();
    const program = executor.prepare(b.finish([b.reduce('sum', b.input({ dtype: 'int32', shape: [2, 2000] }), [0])]));
    expect(program.run([new Int32Array(4000).fill(2 ** 29 + 1)], [])[0][0]).toBe(2 ** 30 + 2);
  });

  test.each(cases)('%s is as on our kernels', (_, uses) => expectClose(run(executor, uses), run(kernels, uses), 1e-3));
});
