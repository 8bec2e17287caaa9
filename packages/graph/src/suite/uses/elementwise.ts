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
  type Make,
} from '../samples.ts';
import { alike, each, type Use, type Uses } from './use.ts';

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

/** The ops that work on each element alone, and those of complex numbers. */
export const elementwise = {
  ...alike(unary, ['floor', 'ceil', 'round', 'exp', 'expm1', 'log', 'log1p', 'sqrt', 'rsqrt', 'square', 'erf']),
  ...alike(unary, ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'atanh']),
  ...alike(() => [...unary(), [[exactly([1e20, -1e30, 3e38, 1e9])]]], ['asinh', 'acosh']),
  ...alike(unary, ['isNaN', 'sigmoid', 'relu', 'relu6', 'elu', 'selu', 'softplus', 'gelu']),
  neg: () => [...unary(), [[integers(5)]]],
  abs: () => [...unary(), [[integers(5)]]],
  sign: () => [...unary(), [[integers(5)]]],
  add: () => [...arithmetic(), [[words(9), words(9)]]],
  mul: () => [...arithmetic(), [[words(9), words(9)]], [[complexes(3), complexes(3)]]],
  ...alike(arithmetic, ['sub', 'max', 'min', 'less', 'lessEqual']),
  ...alike(binary, ['div', 'atan2']),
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
  reluGrad: () => gradient(zeroOrOne),
  sqrtGrad: () => gradient(positives),
  ...alike(gradient, ['rsqrtGrad', 'relu6Grad', 'eluGrad', 'seluGrad', 'softplusGrad', 'tanhGrad', 'sigmoidGrad']),
  geluGrad: () => [[[floats(37), withNaN(2, 37), positives(37)]]],

  complex: () => [[[floats(2, 3), floats(2, 3)]]],
  real: () => [[[complexes(2, 3)]]],
  imag: () => [[[complexes(2, 3)]]],
  fft: () => each(() => [complexes(2, 6)], { inverse: false }, { inverse: true }),
} satisfies Uses;
