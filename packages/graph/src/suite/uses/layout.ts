import type { Value } from '../../core/builder.ts';
import { GraphBuilder } from '../../passes/graph-builder.ts';
import { below, edges, exactly, flags, floats, integers, scalar, withNaN, withSome, zeroOrOne } from '../samples.ts';
import { each, type Use, type Uses } from './use.ts';

function scans(): Use[] {
  const b = new GraphBuilder();
  const [sum, row, factor] = [[2, 3], [3], []].map((shape) => b.input({ dtype: 'float32', shape })) as [
    Value,
    Value,
    Value,
  ];
  const next = b.add(b.mul(sum, factor), row);
  const body = b.finish([next, b.op('tanh', [next]), row]);
  return [1, 5].flatMap((length) =>
    each(
      () => [floats(2, 3), floats(length, 3), floats()],
      ...[false, true].map((reverse) => ({ body, carries: 1, sequences: 1, reverse })),
    ),
  );
}

/** The ops that make, move or reduce elements. */
export const layout = {
  constant: () => [
    [[], { values: [NaN, -Infinity, 2.5], shape: [3, 1], dtype: 'float32' }],
    [[], { values: [-7], shape: [], dtype: 'int32' }],
    [[], { values: [1, 0], shape: [2], dtype: 'bool' }],
  ],
  iota: () => each(() => [], { size: 5 }, { size: 0 }),
  reshape: () => [
    [[floats(2, 3)], { shape: [1, 6, 1] }],
    [[flags(0, 3)], { shape: [3, 0] }],
    [[integers(1)], { shape: [] }],
  ],
  broadcast: () => [
    ...each(() => [floats(3, 1)], { shape: [2, 3, 5] }, { shape: [3, 0] }, { shape: [2, 1, 2, 2, 3, 2] }),
    [[flags()], { shape: [3] }],
  ],
  transpose: () => [
    [[floats(2, 3, 5)], { order: [2, 0, 1] }],
    [[integers(0, 3)], { order: [1, 0] }],
    [[flags(3, 2)], { order: [1, 0] }],
  ],
  slice: () =>
    each(
      () => [floats(5, 7)],
      { starts: [1, 2], strides: [1, 1], shape: [3, 5] },
      { starts: [0, 1], strides: [2, 3], shape: [3, 2] },
      { starts: [5, 0], strides: [1, 1], shape: [0, 7] },
    ),
  pad: () => [
    [
      [floats(2, 3), scalar(-Infinity)],
      {
        paddings: [
          [1, 0],
          [2, 3],
        ],
      },
    ],
    [[integers(0), integers()], { paddings: [[1, 1]] }],
  ],
  concat: () => [
    [[floats(2, 3), floats(2, 0), floats(2, 1)], { axis: 1 }],
    [[flags(2), flags(3)], { axis: 0 }],
  ],
  reverse: () => each(() => [floats(2, 3, 5)], { axes: [0, 2] }, { axes: [] }),
  gather: () => [
    [[withSome(NaN, 1, 5, 3), below(5, 2, 4)], { axis: 0, batchDims: 0 }],
    [[floats(2, 3, 5, 2), below(5, 2, 4)], { axis: 2, batchDims: 1 }],
    [[integers(3, 5), below(5)], { axis: 1, batchDims: 0 }],
    [[floats(5, 3), below(5, 0)], { axis: 0, batchDims: 0 }],
  ],
  scatterAdd: () => [
    [[withNaN(4, 4, 3), exactly([2, -1, 2, 0], [4], 'int32')], { size: 4 }],
    [[floats(0, 3), below(2, 0)], { size: 2 }],
  ],
  scatterSet: () => [[[floats(5, 2), floats(3, 2), exactly([4, 0, 2], [3], 'int32')]]],
  split: () => [
    [[floats(5, 3)], { sizes: [2, 0, 3], axis: 0 }],
    [[integers(2, 7)], { sizes: [3, 4], axis: 1 }],
  ],
  unstack: () => each(() => [floats(3, 1, 5)], { axis: 0 }, { axis: 1 }, { axis: 2 }),
  stack: () => [...each(() => [floats(2, 3), floats(2, 3)], { axis: 0 }, { axis: 2 }), [[floats()], { axis: 0 }]],
  tile: () => each(() => [floats(2, 3)], { copies: [3, 1] }, { copies: [2, 2] }, { copies: [0, 1] }),
  oneHot: () => [[[integers(2, 5), scalar(2), scalar(-1)], { depth: 4 }]],
  scan: scans,

  reduce: () =>
    ['sum', 'prod', 'max', 'min'].flatMap((kind) => [
      ...each(() => [floats(3, 4, 5)], { kind, axes: [0, 1] }, { kind, axes: [0, 2] }, { kind, axes: [] }),
      ...each(() => [withNaN(20, 3, 37)], { kind, axes: [0] }, { kind, axes: [1] }, { kind, axes: [0, 1] }),
      ...each(() => [integers(3, 4)], { kind, axes: [1] }),
      ...each(() => [floats(0, 4)], { kind, axes: [1] }, ...(kind === 'sum' ? [{ kind, axes: [0] }] : [])),
    ]),
  mean: () => [
    ...each(() => [withSome(Infinity, 6, 3, 4, 2)], { axes: [1] }, { axes: [0, 2] }),
    [[floats(0, 2)], { axes: [0] }],
  ],
  sumOfSquares: () => [[[floats(3, 37)]], [[withNaN(1, 5)]], [[floats(0)]]],
  argMax: () => [...each(() => [floats(3, 19)], { axis: 0 }, { axis: 1 }), [[zeroOrOne(3, 5)], { axis: 1 }]],
  cumulate: () =>
    ['sum', 'prod'].flatMap((kind) =>
      each(
        () => [withNaN(7, 3, 5)],
        { kind, axis: 0, exclusive: false, reverse: false },
        { kind, axis: 1, exclusive: true, reverse: true },
      ),
    ),
  topK: () => each(() => [floats(2, 3, 7)], { k: 3 }, { k: 7 }),

  check: () => [
    [[edges(), exactly([1, 1], [2], 'bool')], { message: 'It holds.' }],
    [[integers(2), flags(0)], { message: 'It holds.' }],
  ],
} satisfies Uses;
