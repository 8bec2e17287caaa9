import * as tf from '@tensorflow/tfjs';
import { createRequire } from 'node:module';
import { dispose } from '../tape/scopes.ts';
import { conv1d } from './conv1d.ts';
import { fused } from './fused.ts';
import { logSigmoid, logSoftmax, softmax, softmaxCrossEntropy } from './softmax.ts';

const chainedOps = { conv1d, logSigmoid, logSoftmax, softmax };

/** Functions that take the place of tfjs's own in the `tf` that `useRuntime` returns. */
export const repairedOps = { ...chainedOps, dispose };

/** Replaces the ops whose fault lies before the kernel, where no registry reaches. */
export function installOps(): void {
  // tfjs-layers looks each op up in this object when it calls it.
  Object.assign(createRequire(import.meta.url)('@tensorflow/tfjs-core') as object, repairedOps);
  Object.assign(tf.fused, fused);
  Object.assign(tf.losses, { softmaxCrossEntropy });
  for (const [name, op] of Object.entries<(x: never, ...rest: never[]) => tf.Tensor>(chainedOps)) {
    Object.assign(tf.Tensor.prototype, {
      [name](this: never, ...rest: never[]) {
        return op(this, ...rest);
      },
    });
  }
}
