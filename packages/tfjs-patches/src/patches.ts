import * as tf from '@tensorflow/tfjs';
import { engine } from './base/engine.ts';
import { stockClass } from './base/patch.ts';
import { replaceFunctions } from './base/replace-functions.ts';
import { conv1d } from './functions/conv1d.ts';
import { fused } from './functions/fused.ts';
import { pow } from './functions/pow.ts';
import { replaceOps } from './functions/replace-ops.ts';
import { logSigmoid, logSoftmax, softmax, softmaxCrossEntropy } from './functions/softmax.ts';
import { registerGraphOp } from './graph-ops/graph-op.ts';
import { gelu } from './graph-ops/layer-ops.ts';
import { hookLayerCalls } from './hooks/layers.ts';
import { hookTensorLifetimes } from './hooks/tensors.ts';
import { hookVariables } from './hooks/variables.ts';
import { activations } from './kernels/activations.ts';
import { arithmetic } from './kernels/arithmetic.ts';
import { batchNorm } from './kernels/batch-norm.ts';
import { convolutions } from './kernels/convolutions.ts';
import { einsum } from './kernels/einsum.ts';
import { gather } from './kernels/gather.ts';
import { layout } from './kernels/layout.ts';
import { matMul } from './kernels/mat-mul.ts';
import { pooling } from './kernels/pooling.ts';
import { reductions } from './kernels/reductions.ts';
import { installFamily } from './kernels/registry.ts';
import { resize } from './kernels/resize.ts';
import { scans } from './kernels/scans.ts';
import { slices } from './kernels/slices.ts';
import { softmax as softmaxKernels } from './kernels/softmax.ts';
import { repairConvolutions } from './layers/convolution.ts';
import { honourResetAfter } from './layers/gru-reset-after.ts';
import { repairNormalization } from './layers/normalization.ts';
import { repairRecurrentDropout } from './layers/recurrent-dropout.ts';
import { fuseRecurrentLayers } from './layers/recurrent.ts';
import { repairSavedLoss } from './layers/saved-loss.ts';
import { keepStatesInVariables } from './layers/stateful.ts';
import { repairSubLayers } from './layers/sub-layers.ts';
import { repairTrainable } from './layers/trainable.ts';
import { repairGetWeights, repairWeightLists } from './layers/weight-lists.ts';
import { repairAdamaxWeights } from './optimizers/adamax-weights.ts';
import { repairMomentsByName } from './optimizers/moments-by-name.ts';
import { repairRates } from './optimizers/rates.ts';
import { seededOps } from './random/seeded-ops.ts';
import { customGrad } from './tape/custom-grad.ts';
import { installTape } from './tape/install-tape.ts';
import { dispose, tidy } from './tape/scopes.ts';

const list: [string, () => unknown][] = [
  ['tape', installTape],
  ['customGrad', () => Object.assign(engine(), { customGrad })],
  ['tidy', () => (Object.assign(engine(), { tidy }), replaceFunctions({ dispose }))],
  ['graph', registerGraphOp],
  ['softmax', () => (replaceOps({ softmax, logSoftmax }), installFamily(softmaxKernels))],
  ['logSigmoid', () => replaceOps({ logSigmoid, pow })],
  ['conv1d', () => replaceOps({ conv1d })],
  ['fused', () => Object.assign(tf.fused, fused)],
  ['sce', () => Object.assign(tf.losses, { softmaxCrossEntropy })],
  ...[
    activations,
    arithmetic,
    batchNorm,
    convolutions,
    einsum,
    gather,
    layout,
    matMul,
    pooling,
    reductions,
    resize,
    scans,
    slices,
  ].map((family): [string, () => void] => ['f', () => installFamily(family)]),
  ['abs', () => tf.unregisterGradient(tf.ComplexAbs)],
  ['random', () => replaceFunctions(seededOps)],
  ['gelu', () => (stockClass<{ apply: typeof gelu }>('gelu').prototype.apply = gelu)],
  ...[
    repairNormalization,
    repairConvolutions,
    repairRecurrentDropout,
    fuseRecurrentLayers,
    honourResetAfter,
    repairTrainable,
    repairWeightLists,
    repairGetWeights,
    repairSubLayers,
    keepStatesInVariables,
    repairSavedLoss,
    repairRates,
    repairAdamaxWeights,
    repairMomentsByName,
    hookVariables,
    hookTensorLifetimes,
    hookLayerCalls,
  ].map((install): [string, () => void] => ['l', install]),
];
export const patches = list.map(([name, install]) => ({ name, install }));
