import * as tf from '@tensorflow/tfjs';
import { wrap } from '../base/patch.ts';

interface Sgd {
  learningRate: number;
  momentum?: number;
  /** The negated rate and the momentum, as the tensors that a step reads. */
  c: tf.Scalar;
  m?: tf.Scalar;
  applyGradients(gradients: unknown): void;
}

/** SGD and Momentum step with tensors made at construction, so assigning `learningRate` or `momentum` does nothing. */
export function repairRates(): void {
  for (const { prototype } of [tf.SGDOptimizer, tf.MomentumOptimizer]) {
    wrap(
      prototype as unknown as Sgd,
      'applyGradients',
      (stock) =>
        function (gradients) {
          const { c, m } = this;
          try {
            tf.tidy(() => {
              this.c = tf.scalar(-this.learningRate);
              if (this.momentum !== undefined) this.m = tf.scalar(this.momentum);
              stock.call(this, gradients);
            });
          } finally {
            Object.assign(this, m ? { c, m } : { c });
          }
        },
    );
  }
}
