import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { stockClass } from '../base/patch.ts';
import { asMatrix, reshaped } from '../base/shapes.ts';
import { normalizeChannels, normalizeRows } from '../graph-ops/layer-ops.ts';
import { onlyInput } from './layer-inputs.ts';

interface Normalization extends tf.layers.Layer {
  epsilon: number;
  gamma?: tf.LayerVariable | null;
  beta?: tf.LayerVariable | null;
}

interface LayerNormalization extends Normalization {
  axis: number[];
}

interface BatchNormalization extends Normalization {
  axis: number;
  momentum: number;
  movingMean: tf.LayerVariable;
  movingVariance: tf.LayerVariable;
}

/** Makes layer norm and batch norm cheap at any rank, and lets a frozen batch norm keep its statistics. */
export function repairNormalization(): void {
  stockClass<LayerNormalization>('LayerNormalization').prototype.call = function (this: LayerNormalization, inputs) {
    return tf.tidy(() => {
      const [gamma, beta] = [this.gamma, this.beta].map((weight) =>
        weight ? reshaped(weight.read(), [weight.read().size]) : undefined,
      );
      const norm = { centered: true, epsilon: this.epsilon, gamma, beta };
      return asMatrix(onlyInput(this, inputs), this.axis, (rows) => normalizeRows(rows, norm));
    });
  };

  stockClass<BatchNormalization>('BatchNormalization').prototype.call = function (
    this: BatchNormalization,
    inputs,
    kwargs,
  ) {
    const x = onlyInput(this, inputs);
    const normalize = kwargs?.['training'] && this.trainable ? byBatch : byMovingStatistics;
    return tf.tidy(() => asMatrix(x, [(this.axis + x.rank) % x.rank], (rows) => normalize(this, rows)));
  };
}

function byBatch(layer: BatchNormalization, x: tf.Tensor): tf.Tensor {
  const [rows, channels] = x.shape as [number, number];
  const follow = (average: tf.LayerVariable, value: tf.Tensor): void =>
    untaped(() => {
      const gap = tf.sub(average.read(), tf.reshape(value, [channels]));
      average.write(tf.sub(average.read(), tf.mul(gap, 1 - layer.momentum)));
    });
  const [y, mean, variance] = normalizeChannels(tf.reshape(x, [1, rows, channels]), {
    groups: channels,
    epsilon: layer.epsilon,
    gamma: layer.gamma?.read() ?? tf.ones([channels]),
    beta: layer.beta?.read() ?? tf.zeros([channels]),
  });
  // A rank's share of a batch can be empty, and its statistics are then NaN.
  if (rows > 0) {
    follow(layer.movingMean, mean);
    follow(layer.movingVariance, variance);
  }
  return y;
}

function byMovingStatistics(
  { movingMean, movingVariance, gamma, beta, epsilon }: BatchNormalization,
  x: tf.Tensor,
): tf.Tensor {
  const inverseSpread = tf.rsqrt(tf.add(movingVariance.read(), epsilon));
  const scale = gamma ? tf.mul(inverseSpread, gamma.read()) : inverseSpread;
  return tf.add(tf.mul(x, scale), tf.sub(beta?.read() ?? 0, tf.mul(movingMean.read(), scale)));
}
