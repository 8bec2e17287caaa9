import { relu6 } from '@tensorflow/tfjs';
import { stockClass } from '../base/patch.ts';
import { gelu } from '../graph-ops/layer-ops.ts';
import { addActivations, repairRectifiers } from '../layers/activations.ts';
import { honourActivityRegularizers } from '../layers/activity.ts';
import { repairConvolutions } from '../layers/convolution.ts';
import { honourResetAfter } from '../layers/gru-reset-after.ts';
import { repairImageLayers } from '../layers/images.ts';
import { repairNoise } from '../layers/noise.ts';
import { repairNormalization } from '../layers/normalization.ts';
import { repairPooling } from '../layers/pooling.ts';
import { repairRecurrentDropout } from '../layers/recurrent-dropout.ts';
import { fuseRecurrentLayers } from '../layers/recurrent.ts';
import { repairCategoryEncoding, repairEmbedding, repairReshaping } from '../layers/shaping.ts';
import { repairInitializers, replaceOrthogonal } from '../random/initializers.ts';
import type { Patch } from './patch.ts';

export const layerPatches: Patch[] = [
  {
    name: 'gelu',
    changes: 'The activations `gelu` and `relu6`, and their gradients, are one op each.',
    why: 'Stock takes many.',
    install() {
      for (const [name, apply] of Object.entries({ gelu, relu6 }))
        stockClass<{ apply: typeof gelu }>(name).prototype.apply = apply;
    },
  },
  {
    name: 'normalization-layers',
    changes:
      '`layerNormalization` and `batchNormalization` take a few ops at any size, and any rank. A frozen batch norm uses its moving statistics, and keeps them. Batch norm leaves padding out of its statistics, and takes its axis as a list too. Layer norm takes `gammaConstraint` and `betaConstraint`.',
    why: 'Stock tiles the weights, refuses rank 5, goes on moving the statistics of a frozen layer, and ignores masks and those constraints.',
    install: repairNormalization,
  },
  {
    name: 'convolution-layers',
    changes:
      "Convolutions take `groups` and `'channelsFirst'`; transposed ones also `dilationRate` and `outputPadding`. `conv1d` takes `'causal'` padding. `depthwiseConv2d` honours `dilationRate` and `kernelInitializer`, and `separableConv2d` its `pointwiseInitializer`. All their options are saved.",
    why: 'Stock ignores these options, or throws. It does not save `depthMultiplier` of a separable layer, and saves the regularizer of a depthwise one as its constraint.',
    install: repairConvolutions,
  },
  {
    name: 'recurrent-dropout',
    changes: "A recurrent cell's dropout masks are freed when the sequence ends, and drawn afresh.",
    why: 'The cells of a stock `rnn` layer keep their first masks for ever.',
    install: repairRecurrentDropout,
  },
  {
    name: 'recurrent-layers',
    changes: 'A recurrent layer with a stock cell is one op forward and one backward.',
    why: 'Stock runs dozens of ops for each step of the sequence.',
    install: fuseRecurrentLayers,
  },
  {
    name: 'gru-reset-after',
    changes:
      '`gru` and `gruCell` take `resetAfter`, the form that Keras and PyTorch use by default. `recurrentDropout` spares the state that is carried on.',
    why: 'Stock refuses the option, and drops and scales the carried state at every step.',
    install: honourResetAfter,
  },
  {
    name: 'activation-names',
    changes:
      "The activations `silu`, `hardSwish` (or `hardSilu`), `hardSigmoidV3`, `leakyRelu` and `exponential` compute what Keras 3's do. A model with `gelu_new` loads.",
    why: 'Stock lacks them, and cannot read the name that it writes for `gelu_new`.',
    install: addActivations,
  },
  {
    name: 'rectifier-layers',
    changes: '`reLU` takes `negativeSlope` and `threshold`, and `elu` takes `alpha`.',
    why: 'Stock ignores the first two, and refuses the third.',
    install: repairRectifiers,
  },
  {
    name: 'pooling-layers',
    changes:
      "Global pooling takes `keepdims`, and over a sequence leaves padding out. Pooling over a sequence takes `'channelsFirst'`.",
    why: 'Stock ignores these options, and masks.',
    install: repairPooling,
  },
  {
    name: 'image-layers',
    changes:
      "`centerCrop` and `resizing` work in a model, with Keras's values and gradients. `upSampling2d` takes `halfPixelCenters`, and one number as its size. `cropping2D` takes images of unknown size. `randomWidth` acts only in training.",
    why: 'Stock throws, gives wrong shapes, crops off centre, takes `cropToAspectRatio` for another option, and changes widths in predictions.',
    install: repairImageLayers,
  },
  {
    name: 'noise-layers',
    changes:
      '`alphaDropout` keeps the mean and the variance, and saves its `noiseShape`. It and the Gaussian layers take a `seed`.',
    why: 'Stock puts the dropped values on the wrong side of 0.',
    install: repairNoise,
  },
  {
    name: 'reshaping-layers',
    changes:
      '`reshape` works out a size of -1 when the model is built, and `flatten` takes an input that is flat already.',
    why: 'Stock leaves the size unknown, so that no dense layer can follow, and refuses the flat input.',
    install: repairReshaping,
  },
  {
    name: 'embedding-dtype',
    changes: "An embedding's table holds floats, also with `dtype: 'int32'`.",
    why: 'Stock makes a table of integers, which cannot train.',
    install: repairEmbedding,
  },
  {
    name: 'category-encoding',
    changes: '`categoryEncoding` works in a model, on every backend.',
    why: 'Stock overwrites the shape of its input, and needs a kernel that only the JavaScript backend has.',
    install: repairCategoryEncoding,
  },
  {
    name: 'activity-regularizers',
    changes:
      'Every layer takes an `activityRegularizer`. Its penalty is divided by the batch size, and counts in training.',
    why: 'Stock throws, or ignores the option.',
    install: honourActivityRegularizers,
  },
  {
    name: 'initializers',
    changes:
      "`heNormal`, `glorotNormal` and `leCunNormal` have the variance that they are named for. `varianceScaling` takes all of Keras's distributions, and Keras's fans for a vector. A bound or a `stddev` of 0 is honoured. `identity` makes any matrix.",
    why: "Stock's variance is 23% low, as it does not make up for the truncation. It draws `truncatedNormal` uniformly, and takes 0 for the default.",
    install: repairInitializers,
  },
  {
    name: 'orthogonal',
    changes: 'The orthogonal initializer is silent, and does most of its work in two matrix products.',
    why: 'Stock takes seconds for 512 units, and prints a warning from 23 units of an LSTM on.',
    install: replaceOrthogonal,
  },
];
