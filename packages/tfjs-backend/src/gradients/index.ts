import * as tf from '@tensorflow/tfjs';
import type { NativeBackend } from '../native/binding.ts';
import { activations } from './families/activations.ts';
import { arithmetic } from './families/arithmetic.ts';
import { batchNorm } from './families/batch-norm.ts';
import { convolutions } from './families/convolutions.ts';
import { einsum } from './families/einsum.ts';
import { gather } from './families/gather.ts';
import { layout } from './families/layout.ts';
import { matMul } from './families/mat-mul.ts';
import { pooling } from './families/pooling.ts';
import { reductions } from './families/reductions.ts';
import { resize } from './families/resize.ts';
import { scans } from './families/scans.ts';
import { slices } from './families/slices.ts';
import { softmax } from './families/softmax.ts';
import { installKernels } from './install-kernels.ts';
import { installOps } from './ops/install-ops.ts';
import { guardBareOps } from './tape/custom-grad.ts';
import { installTape } from './tape/install-tape.ts';

export { repairedOps } from './ops/install-ops.ts';

const families = [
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
  softmax,
];
const kernels = families.flatMap((family) => family.kernels ?? []);

let hasGradients = false;
let hasNativeKernels = false;

/** Repairs tfjs's tape, gradients, ops and kernels. Only the first call does anything. */
export function installGradients(): void {
  if (hasGradients) return;
  hasGradients = true;
  installTape();
  installOps();
  for (const config of families.flatMap((family) => family.gradients)) tf.registerGradient(config);
  // It is right for real numbers only, and no op that makes complex ones has a gradient.
  tf.unregisterGradient(tf.ComplexAbs);
  installKernels(kernels, 'cpu');
  installNativeKernels();
}

/** Repairs the addon's kernels, once. Does nothing until the addon has been loaded. */
export function installNativeKernels(): void {
  const backend = hasNativeKernels ? null : (tf.findBackend('tensorflow') as NativeBackend | null);
  if (!backend) return;
  hasNativeKernels = true;
  installKernels(kernels, 'tensorflow');
  guardBareOps(backend);
}
