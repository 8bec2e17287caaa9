import type { Value } from '../core/builder.ts';
import type { Attrs } from '../core/graph.ts';
import { cellActivations, cells } from '../ops/composites/cells.ts';
import type { Recurrence } from '../ops/composites/recurrent.ts';
import { inferTypes, type CompositeName, type PrimitiveName } from '../ops/table.ts';
import { GraphBuilder } from '../passes/graph-builder.ts';
import {
  below,
  complexes,
  edgePairs,
  edges,
  exactly,
  flags,
  floats,
  integers,
  positives,
  scalar,
  withNaN,
  withSome,
  words,
  zeroOrOne,
  type Sample,
  type Use,
} from './samples.ts';

type Make = (...shape: number[]) => Sample;

const unary = (): Use[] => [[[floats(3, 37)]], [[floats()]], [[floats(2, 0)]], [[edges()]]];
const pairs = (make: Make): Use[] =>
  [
    [
      [3, 5],
      [3, 5],
    ],
    [[2, 3, 5], [5]],
    [
      [4, 1, 3],
      [2, 1],
    ],
    [[], [7]],
    [[0, 3], [3]],
    [
      [2, 1, 2, 1, 2],
      [3, 1, 3, 1],
    ],
  ].map((shapes) => [shapes.map((shape) => make(...shape))]);
const binary = (): Use[] => [...pairs(floats), [edgePairs()]];
const arithmetic = (): Use[] => [...binary(), ...pairs(integers)];
const gradient = (make: Make = floats): Use[] => [
  [[floats(3, 37), make(3, 37)]],
  [[floats(0), make(0)]],
  [[withSome(NaN, 0, 37), make(37)]],
];
const each = (inputs: () => Sample[], ...settings: Attrs[]): Use[] => settings.map((attrs) => [inputs(), attrs]);
const outputOf = (op: string, [inputs, attrs]: Use): Sample[] =>
  inferTypes(op, inputs, attrs).map(({ shape }) => floats(...shape));

const rows = (): Use[] => [
  [[floats(3, 2, 19)]],
  [[floats(0, 4)]],
  [[withNaN(3, 3, 19)]],
  [[withSome(-Infinity, 2, 3, 19)]],
  [[exactly([-Infinity, -Infinity, 1, Infinity, 1, 2], [3, 2])]],
];
const draws = (): Use[] =>
  each(() => [words(2)], { shape: [3, 37] }, { shape: [] }, { shape: [0, 2] }, { shape: [2001] });

const convolutions = (): Use[] => [
  [[floats(2, 7, 6, 3), floats(3, 2, 3, 4)], { strides: [1, 1], pad: 'valid', depthwise: false }],
  [[floats(2, 7, 6, 3), floats(3, 3, 3, 5)], { strides: [2, 1], pad: 'same', depthwise: false }],
  [[floats(1, 7, 6, 3), floats(3, 3, 3, 2)], { strides: [2, 2], pad: 'same', depthwise: true }],
  [[floats(1, 4, 5, 3, 2), floats(2, 3, 2, 2, 3)], { strides: [1, 2, 1], pad: 'valid', depthwise: false }],
  [[withNaN(17, 1, 5, 5, 2), floats(2, 2, 2, 3)], { strides: [1, 1], pad: 'valid', depthwise: false }],
  [[floats(0, 4, 4, 2), floats(2, 2, 2, 3)], { strides: [1, 1], pad: 'same', depthwise: false }],
];

const poolings = (make: Make): Use[] =>
  ['max', 'mean'].flatMap((kind): Use[] => [
    [[make(2, 7, 6, 3)], { kind, window: [2, 2], strides: [2, 2], pad: 'valid' }],
    [[make(1, 7, 6, 17)], { kind, window: [3, 2], strides: [2, 1], pad: 'same' }],
    [[make(1, 4, 5, 4, 2)], { kind, window: [2, 3, 2], strides: [2, 1, 2], pad: 'valid' }],
    [[make(0, 4, 4, 2)], { kind, window: [2, 2], strides: [2, 2], pad: 'valid' }],
  ]);

const resizes = (): Use[] =>
  ['bilinear', 'nearest'].flatMap((method) =>
    each(
      () => [floats(2, 4, 5, 3)],
      { method, size: [8, 3], alignCorners: false, halfPixelCenters: false },
      { method, size: [7, 9], alignCorners: true, halfPixelCenters: false },
      { method, size: [3, 10], alignCorners: false, halfPixelCenters: true },
    ),
  );

function recurrences(): Use[] {
  const activations = Object.keys(cellActivations) as Recurrence['activation'][];
  return Object.entries(cells).flatMap(([cell, { states, parts }], place) =>
    [0, 1, 2].map((variant): Use => {
      const gates = 4 * parts.reduce((sum, count) => sum + count);
      const [masked, dropped, sequence] = [variant > 0, variant === 1, variant < 2];
      const weights = [floats(2, gates), floats(4, gates), floats(cell === 'gruResetAfter' ? 2 : 1, gates)];
      const first = Array.from({ length: states }, () => floats(3, 4));
      const masks = [...(masked ? [zeroOrOne(3, 5)] : []), ...(dropped ? [zeroOrOne(3, 4)] : [])];
      const activation = activations[(3 * place + variant) % activations.length];
      const attrs = {
        cell,
        activation,
        gateActivation: variant ? 'hardSigmoid' : 'sigmoid',
        masked,
        dropped,
        sequence,
        saves: true,
      };
      return [[variant === 2 ? withNaN(4, 3, 5, 2) : floats(3, 5, 2), ...weights, ...first, ...masks], attrs];
    }),
  );
}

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

/** How each op is tried: with broadcasting, empty and odd shapes, NaN and Infinity. The type asks for every op. */
export const uses: Record<PrimitiveName | CompositeName, () => Use[]> = {
  constant: () => [
    [[], { values: [NaN, -Infinity, 2.5], shape: [3, 1], dtype: 'float32' }],
    [[], { values: [-7], shape: [], dtype: 'int32' }],
    [[], { values: [1, 0], shape: [2], dtype: 'bool' }],
  ],
  iota: () => each(() => [], { size: 5 }, { size: 0 }),
  ...{
    floor: unary,
    round: unary,
    exp: unary,
    expm1: unary,
    log: unary,
    log1p: unary,
    sqrt: unary,
    sin: unary,
    cos: unary,
  },
  ...{ tanh: unary, sigmoid: unary, erf: unary, isNaN: unary, ceil: unary, square: unary, rsqrt: unary, tan: unary },
  ...{ asin: unary, acos: unary, atan: unary, sinh: unary, cosh: unary, asinh: unary, acosh: unary, atanh: unary },
  ...{ relu: unary, relu6: unary, elu: unary, selu: unary, softplus: unary, gelu: unary },
  neg: () => [...unary(), [[integers(5)]]],
  abs: () => [...unary(), [[integers(5)]]],
  sign: () => [...unary(), [[integers(5)]]],
  add: () => [...arithmetic(), [[words(9), words(9)]]],
  mul: () => [...arithmetic(), [[words(9), words(9)]], [[complexes(3), complexes(3)]]],
  ...{
    sub: arithmetic,
    max: arithmetic,
    min: arithmetic,
    less: arithmetic,
    lessEqual: arithmetic,
    div: binary,
    atan2: binary,
  },
  floorDiv: () => [...pairs(floats), ...pairs(integers), [[edges(), scalar(2)]]],
  mod: () => [...pairs(floats), ...pairs(integers), [[edges(), scalar(2)]]],
  pow: () => [...pairs(positives), [[edges(), scalar(2)]], [[edges(), scalar(-3)]], [[integers(5), below(4, 5)]]],
  equal: () => [...arithmetic(), [[flags(9), flags(9)]]],
  and: () => [...pairs(flags), ...pairs(words)],
  xor: () => [...pairs(flags), ...pairs(words)],
  or: () => pairs(flags),
  not: () => [[[flags(3, 5)]], [[flags(0)]]],
  mulHigh: () => pairs(words),
  select: () => [
    [[flags(3, 1), floats(5), floats()]],
    [[flags(36), edges(), floats(36)]],
    [[flags(), integers(2, 0), integers(1)]],
  ],
  cast: () => [
    ...each(() => [floats(3, 5)], { dtype: 'int32' }),
    ...each(() => [edges()], { dtype: 'bool' }),
    ...each(() => [flags(7)], { dtype: 'float32' }, { dtype: 'int32' }),
    ...each(() => [below(3, 7)], { dtype: 'float32' }, { dtype: 'bool' }),
  ],
  clip: () => [[[edges(), scalar(-1), scalar(0.7)]], [[floats(0, 2), scalar(0), scalar(1)]]],
  leakyRelu: () => unary().map(([inputs]) => [[...inputs, scalar(0.2)]]),
  leakyReluGrad: () => gradient().map(([inputs]) => [[...inputs, scalar(0.2)]]),
  ...{
    reluGrad: () => gradient(zeroOrOne),
    sqrtGrad: () => gradient(positives),
    rsqrtGrad: gradient,
    relu6Grad: gradient,
  },
  ...{ eluGrad: gradient, seluGrad: gradient, softplusGrad: gradient, tanhGrad: gradient, sigmoidGrad: gradient },
  geluGrad: () => [[[floats(37), withNaN(2, 37), positives(37)]]],

  complex: () => [[[floats(2, 3), floats(2, 3)]]],
  real: () => [[[complexes(2, 3)]]],
  imag: () => [[[complexes(2, 3)]]],
  fft: () => each(() => [complexes(2, 6)], { inverse: false }, { inverse: true }),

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

  matMul: () => [
    [[withNaN(2, 3, 5), floats(5, 7)], { transposeA: false, transposeB: false }],
    [[floats(2, 3, 5), floats(7, 5)], { transposeA: false, transposeB: true }],
    [[floats(2, 1, 5, 3), floats(4, 5, 2)], { transposeA: true, transposeB: false }],
    [[floats(3, 0), floats(0, 2)], { transposeA: false, transposeB: false }],
    [[floats(0, 3), floats(3, 2)], { transposeA: false, transposeB: false }],
  ],
  linear: () => [
    [[withNaN(2, 33, 5), floats(5, 32), floats(32)]],
    [[floats(0, 5), floats(5, 2), floats(2)]],
    [[floats(2, 0), floats(0, 3), floats(3)]],
  ],
  conv: convolutions,
  convBias: () => convolutions().map((use) => [[...use[0], floats(outputOf('conv', use)[0]!.shape.at(-1)!)], use[1]]),
  convInputGrad: () =>
    convolutions().map((use) => [[...outputOf('conv', use), use[0][1]!], { ...use[1], shape: use[0][0]!.shape }]),
  convFilterGrad: () =>
    convolutions().map((use) => [[use[0][0]!, ...outputOf('conv', use)], { ...use[1], shape: use[0][1]!.shape }]),
  pool: () => [
    ...poolings(floats),
    ...poolings((...shape) => withSome(NaN, 3, ...shape)),
    ...poolings((...shape) => withSome(Infinity, 3, ...shape)),
  ],
  poolGrad: () => poolings(floats).map((use) => [[...use[0], ...outputOf('pool', use)], use[1]]),
  resize: resizes,
  resizeGrad: () => resizes().map((use) => [outputOf('resize', use), { ...use[1], size: [4, 5] }]),
  check: () => [
    [[edges(), exactly([1, 1], [2], 'bool')], { message: 'It holds.' }],
    [[integers(2), flags(0)], { message: 'It holds.' }],
  ],

  softmax: rows,
  logSoftmax: rows,
  crossEntropy: () => [
    [[floats(5, 7), below(7, 5)]],
    [[withNaN(9, 3, 7), below(7, 3)]],
    [[withSome(-Infinity, 6, 3, 7), below(6, 3)]],
    [[floats(0, 3), below(3, 0)]],
  ],
  attention: () => [
    [[floats(2, 3, 5, 4), floats(2, 3, 7, 4), floats(2, 3, 7, 2)], { penalized: false, dropped: false }],
    [
      [withNaN(1, 2, 5, 4), floats(2, 5, 4), floats(2, 5, 4), floats(5, 5), zeroOrOne(2, 5, 5)],
      { penalized: true, dropped: true },
    ],
  ],
  attentionGrad: () =>
    [[], [zeroOrOne(2, 5, 7)]].map((mask) => [
      [
        floats(2, 5, 3),
        floats(2, 5, 3),
        positives(2, 5, 7),
        floats(2, 5, 4),
        floats(2, 7, 4),
        floats(2, 7, 3),
        ...mask,
      ],
    ]),
  rowNorm: () => [
    [[withNaN(3, 4, 19), floats(19), floats(19)], { centered: true, epsilon: 1e-5 }],
    [[floats(0, 3), floats(3)], { centered: false, epsilon: 1e-3 }],
  ],
  rowNormGrad: () =>
    each(() => [floats(4, 19), floats(4, 19), positives(4, 1), floats(19)], { centered: true }, { centered: false }),
  channelNorm: () =>
    each(() => [withNaN(3, 2, 7, 6), floats(6), floats(6)], { groups: 6, epsilon: 1e-5 }, { groups: 2, epsilon: 1e-3 }),
  channelNormGrad: () =>
    each(() => [floats(2, 7, 6), floats(2, 7, 6), positives(2, 1, 6), floats(6)], { groups: 6 }, { groups: 2 }),
  recurrent: recurrences,
  recurrentGrad: () =>
    recurrences().map((use, index) => {
      const outputs = outputOf('recurrent', use).map(({ shape }) => positives(...shape));
      return [[...use[0], ...outputs], { ...use[1], forInput: index % 2 === 0 }];
    }),

  ...{ randomBits: draws, uniform: draws, normal: draws, truncatedNormal: draws },
  dropoutMask: () =>
    [0.001, 0.5, 0.999999].flatMap((rate) => draws().map(([inputs, attrs]): Use => [[...inputs, scalar(rate)], attrs])),
  sgd: () => [[[floats(3, 37), withNaN(2, 3, 37), scalar(0.1)]]],
  momentum: () =>
    each(
      () => [floats(37), floats(37), withNaN(2, 37), scalar(0.1), scalar(0.9)],
      { nesterov: false },
      { nesterov: true },
    ),
  adam: () => [[[floats(37), floats(37), positives(37), withNaN(2, 37), ...[0.1, 0.9, 0.99, 1e-8].map(scalar)]]],
};
