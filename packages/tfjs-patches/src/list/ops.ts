import * as tf from '@tensorflow/tfjs';
import { replaceMembers } from '../base/replace-functions.ts';
import { conv1d } from '../functions/conv1d.ts';
import { fused } from '../functions/fused.ts';
import { pow } from '../functions/pow.ts';
import { replaceOps } from '../functions/replace-ops.ts';
import { logSigmoid, logSoftmax, replaceCrossEntropies, softmax } from '../functions/softmax.ts';
import { activations } from '../kernels/activations.ts';
import { arithmetic } from '../kernels/arithmetic.ts';
import { batchNorm } from '../kernels/batch-norm.ts';
import { convolutions } from '../kernels/convolutions.ts';
import { einsum } from '../kernels/einsum.ts';
import { gather } from '../kernels/gather.ts';
import { layout } from '../kernels/layout.ts';
import { matMul } from '../kernels/mat-mul.ts';
import { pooling } from '../kernels/pooling.ts';
import { reductions } from '../kernels/reductions.ts';
import { installFamily } from '../kernels/registry.ts';
import { resize } from '../kernels/resize.ts';
import { scans } from '../kernels/scans.ts';
import { slices } from '../kernels/slices.ts';
import { softmax as softmaxKernels } from '../kernels/softmax.ts';
import type { Patch } from './patch.ts';

export const opPatches: Patch[] = [
  {
    name: 'softmax',
    changes: '`softmax` and `logSoftmax` take any axis.',
    why: 'Stock throws on all but the last.',
    install() {
      replaceOps({ softmax, logSoftmax });
      installFamily(softmaxKernels);
    },
  },
  {
    name: 'log-sigmoid',
    changes: '`logSigmoid` has a gradient also when its input has been freed.',
    why: 'Stock reads the freed input.',
    install: () => replaceOps({ logSigmoid }),
  },
  {
    name: 'small-powers',
    changes: '`pow` with the exponent 2 or 3 multiplies.',
    why: 'A general power and its gradient take ten times as long.',
    install: () => replaceOps({ pow }),
  },
  {
    name: 'conv1d',
    changes: "`conv1d` takes `'causal'` padding, and a number pads the width alone.",
    why: "Stock throws on `'causal'`, and pads the hidden height too.",
    install: () => replaceOps({ conv1d }),
  },
  {
    name: 'fused-ops',
    changes: 'The ops of `tf.fused`, which dense and convolution layers call, are made of plain ops.',
    why: "Stock's fuse nothing on the native backend, and compute gradients that nobody asked for.",
    install: () => replaceMembers('fused', fused),
  },
  {
    name: 'softmax-cross-entropy',
    changes:
      '`losses.softmaxCrossEntropy` takes any labels, at any rank. In training, it and `sigmoidCrossEntropy` take the logits behind a last softmax or sigmoid.',
    why: 'Stock applies the activation twice, has a wrong gradient for the labels, and for the logits when a row of labels does not sum to 1. Its smoothing is wrong above rank 2.',
    install: replaceCrossEntropies,
  },
  {
    name: 'activations',
    changes: 'The gradient of an activation is one op, and has a gradient itself. `sign` keeps NaN.',
    why: 'Stock has no second derivative of leaky ReLU and ELU, and takes five ops for the gradient of ReLU.',
    install: () => installFamily(activations),
  },
  {
    name: 'arithmetic',
    changes:
      '`maximum`, `minimum` and `squaredDifference` broadcast in the gradient too. `floorDiv` has the gradient 0. `where` and `pow` give no NaN from the branch not taken or from `0 ** 0`. `clipByValue` of integers takes an infinite bound.',
    why: 'Stock throws on the first three, and gives wrong numbers for the rest.',
    install: () => installFamily(arithmetic),
  },
  {
    name: 'batch-norm-op',
    changes: '`batchNorm` takes rank 5, and statistics that broadcast.',
    why: 'The native kernel throws, and the JavaScript one misreads the statistics.',
    install: () => installFamily(batchNorm),
  },
  {
    name: 'convolutions',
    changes:
      "`conv1d`, `conv2d`, `conv3d`, `depthwiseConv2d` and `separableConv2d` train with dilation, take a number or a list of pairs as padding, and have second derivatives. `conv2d` takes `'NCHW'`, and `conv3dTranspose` has a gradient. An empty output is an error that gives the sizes; a batch of no rows gives zero gradients.",
    why: "Stock throws. Natively, an empty output ends the process; the filter's gradient of a strided 1 × 1 `conv2d` on few channels is wrong, or ends it too; and with AVX-512 the result is wrong for one input channel and an output one column wide, with a stride across but none down.",
    install: () => installFamily(convolutions),
  },
  {
    name: 'einsum',
    changes:
      '`einsum` has a gradient, and takes any number of operands, `...`, repeated labels and an implicit output.',
    why: 'Stock throws.',
    install: () => installFamily(einsum),
  },
  {
    name: 'gather',
    changes: '`gather` takes a negative axis. `gatherND`, `scatterND` and `topk` have a gradient.',
    why: 'Stock throws.',
    install: () => installFamily(gather),
  },
  {
    name: 'layout',
    changes:
      '`depthToSpace` and `image.flipLeftRight` have a gradient, as have `split` and `unstack` with one part. `split` takes -1 as its first size. The gradient of `tile` is one op, also at rank 5. A cast gives an array of the new type, and `range` has the same length on every backend.',
    why: 'Stock throws, and runs ops for each copy in the gradient of `tile`. In JavaScript it keeps the array of a narrower type, and miscounts a falling range. Natively it counts a range in float32.',
    install: () => installFamily(layout),
  },
  {
    name: 'mat-mul',
    changes: '`matMul` broadcasts its batch axes, in the gradient too.',
    why: 'The stock gradient throws, and the JavaScript kernel pairs the wrong matrices.',
    install: () => installFamily(matMul),
  },
  {
    name: 'pooling',
    changes:
      '`maxPool`, `avgPool` and their 3-D forms take a number or a list of pairs as padding, which the average leaves out, and have second derivatives. A maximum keeps NaN, and gives its gradient to one element. An empty output is an error.',
    why: "Stock throws on such padding. In JavaScript the gradient of `avgPool` is wrong with `'same'`, and that of `maxPool3d` for a window whose height and width differ. Natively, `maxPool3d` gives the whole gradient to each element near the maximum.",
    install: () => installFamily(pooling),
  },
  {
    name: 'reductions',
    changes: 'Tied elements share the gradient of `max` and `min`. That of `prod` is right at zeros.',
    why: 'Stock gives each tied element the whole gradient.',
    install: () => installFamily(reductions),
  },
  {
    name: 'resize',
    changes:
      '`image.resizeBilinear` and `image.resizeNearestNeighbor` have the right gradient with `halfPixelCenters`, and second derivatives.',
    why: 'The stock gradients ignore the option.',
    install: () => installFamily(resize),
  },
  {
    name: 'scans',
    changes: '`cumsum` and `cumprod` take any axis, and have the right gradient.',
    why: 'Stock has a wrong gradient for `cumsum`, and none for `cumprod`.',
    install: () => installFamily(scans),
  },
  {
    name: 'slices',
    changes: '`mirrorPad`, `stridedSlice` and `tensorScatterUpdate` have the right gradient.',
    why: "Stock's is wrong for the first and missing for the others. In JavaScript, `stridedSlice` is wrong with `shrinkAxisMask` and a stride other than 1.",
    install: () => installFamily(slices),
  },
  {
    name: 'complex-abs',
    changes: 'The gradient of `abs` of a complex tensor is refused.',
    why: 'Stock gives that of a real number.',
    install: () => tf.unregisterGradient(tf.ComplexAbs),
  },
];
