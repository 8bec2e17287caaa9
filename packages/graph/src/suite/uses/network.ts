import { cellActivations, cells } from '../../ops/composites/cells.ts';
import type { Recurrence } from '../../ops/composites/recurrent.ts';
import { below, exactly, floats, positives, scalar, withNaN, withSome, words, zeroOrOne } from '../samples.ts';
import { alike, each, outputOf, type Use, type Uses } from './use.ts';

const rows = (): Use[] => [
  [[floats(3, 2, 19)]],
  [[floats(0, 4)]],
  [[withNaN(3, 3, 19)]],
  [[withSome(-Infinity, 2, 3, 19)]],
  [[exactly([-Infinity, -Infinity, 1, Infinity, 1, 2], [3, 2])]],
];
const draws = (): Use[] =>
  each(() => [words(2)], { shape: [3, 37] }, { shape: [] }, { shape: [0, 2] }, { shape: [2001] });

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

const someIgnored = exactly([3, -1, 0, 6, -100], [5], 'int32');

function attentions(): Use[] {
  const plain = { scale: 0.5, causal: false, penalized: false, dropped: false };
  return [
    [[floats(2, 3, 5, 4), floats(2, 3, 7, 4), floats(2, 3, 7, 2)], plain],
    [
      [floats(2, 3, 5, 4), floats(2, 1, 7, 4), floats(2, 1, 7, 2), floats(2, 1, 1, 7)],
      { ...plain, causal: true, penalized: true },
    ],
    [[floats(2, 70, 3), floats(2, 70, 3), floats(2, 70, 17)], { ...plain, causal: true }],
    [
      [withNaN(1, 2, 5, 4), floats(2, 5, 4), floats(2, 5, 4), floats(5, 5), zeroOrOne(2, 5, 5)],
      { ...plain, penalized: true, dropped: true },
    ],
  ];
}

/** Products, and the ops that layers and optimizers are made of. */
export const network = {
  matMul: () => [
    [[withNaN(2, 3, 5), floats(5, 7)], { transposeA: false, transposeB: false }],
    [[floats(2, 3, 5), floats(7, 5)], { transposeA: false, transposeB: true }],
    [[floats(2, 1, 5, 3), floats(4, 5, 2)], { transposeA: true, transposeB: false }],
    [[floats(3, 0), floats(0, 2)], { transposeA: false, transposeB: false }],
    [[floats(0, 3), floats(3, 2)], { transposeA: false, transposeB: false }],
  ],
  linear: () => [
    [[withNaN(2, 33, 5), floats(5, 32), floats(32)]],
    [[floats(3, 20), floats(7, 20), floats(7)], { transposeB: true }],
    [[floats(0, 5), floats(5, 2), floats(2)]],
    [[floats(2, 0), floats(0, 3), floats(3)]],
  ],

  softmax: rows,
  logSoftmax: rows,
  crossEntropy: () => [
    [[floats(5, 7), below(7, 5)]],
    [[withNaN(9, 3, 7), below(7, 3)]],
    [[withSome(-Infinity, 6, 3, 7), below(6, 3)]],
    [[floats(0, 3), below(3, 0)]],
    [[floats(5, 7), someIgnored]],
  ],
  linearCrossEntropy: () => [
    [[floats(5, 19), floats(19, 600), someIgnored], { transposeB: false, gradient: false }],
    [[withNaN(40, 9, 19), floats(600, 19), below(600, 9)], { transposeB: true, gradient: true }],
    [[floats(5, 19), floats(7, 19), someIgnored], { transposeB: true, gradient: true }],
  ],
  attention: attentions,
  attentionGrad: () => attentions().map((use) => [[...outputOf('attention', use), ...use[0]], use[1]]),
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

  ...alike(draws, ['randomBits', 'uniform', 'normal', 'truncatedNormal']),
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
} satisfies Uses;
