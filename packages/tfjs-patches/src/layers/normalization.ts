import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { alignedMask, fillPadding } from '../base/mask.ts';
import { stockClass, wrap } from '../base/patch.ts';
import { asFloat, asMatrix, reshaped } from '../base/shapes.ts';
import { normalizeChannels, normalizeRows } from '../graph-ops/layer-ops.ts';
import { onlyInput } from './layer-inputs.ts';
import { addOptions, amend, parsed } from './options.ts';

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
    const axis = (this.axis + x.rank) % x.rank;
    const mask = kwargs?.mask as tf.Tensor | undefined;
    const isLearning = kwargs?.training && this.trainable;
    if (isLearning && mask && x.size > 0) return tf.tidy(() => byRealPositions(this, asFloat(x), mask, axis));
    return tf.tidy(() => asMatrix(x, [axis], (rows) => (isLearning ? byBatch : byMovingStatistics)(this, rows)));
  };

  // Keras 2 writes the axis as a list.
  amend('BatchNormalization', (options, make) => {
    const axes = [options.axis].flat();
    if (axes.length !== 1) throw new RangeError(`batchNormalization takes one axis, not [${axes}].`);
    return make({ ...options, axis: axes[0] });
  });
  constrainLayerNormalization();
}

function constrainLayerNormalization(): void {
  type Constrained = LayerNormalization & Record<`${'gamma' | 'beta'}Constraint`, unknown>;
  const weights = ['gamma', 'beta'] as const;
  addOptions<Constrained>('LayerNormalization', { gammaConstraint: null, betaConstraint: null }, (layer) => {
    for (const name of weights) layer[`${name}Constraint`] &&= parsed('Constraint', layer[`${name}Constraint`]);
  });
  wrap(
    stockClass<Constrained>('LayerNormalization').prototype,
    'build',
    (stock) =>
      function (shape) {
        stock.call(this, shape);
        for (const name of weights) Object.assign(this[name] ?? {}, { constraint: this[`${name}Constraint`] });
      },
  );
}

function follow({ momentum }: BatchNormalization, average: tf.LayerVariable, value: tf.Tensor): void {
  untaped(() => {
    const gap = tf.sub(average.read(), tf.reshape(value, [value.size]));
    average.write(tf.sub(average.read(), tf.mul(gap, 1 - momentum)));
  });
}

function byRealPositions(layer: BatchNormalization, x: tf.Tensor, mask: tf.Tensor, axis: number): tf.Tensor {
  const others = [...x.shape.keys()].filter((each) => each !== axis);
  const real = tf.broadcastTo(alignedMask(mask, x.rank), x.shape);
  const count = untaped(() => tf.maximum(tf.sum(asFloat(real), others, true), 1));
  const average = (values: tf.Tensor): tf.Tensor => tf.div(tf.sum(fillPadding(values, real), others, true), count);
  const mean = average(x);
  const centered = tf.sub(x, mean);
  const variance = average(tf.square(centered));
  follow(layer, layer.movingMean, mean);
  follow(layer, layer.movingVariance, variance);
  const [gamma, beta] = [layer.gamma, layer.beta].map((weight) => weight && tf.reshape(weight.read(), mean.shape));
  return tf.add(tf.mul(centered, tf.mul(tf.rsqrt(tf.add(variance, layer.epsilon)), gamma ?? 1)), beta ?? 0);
}

function byBatch(layer: BatchNormalization, x: tf.Tensor): tf.Tensor {
  const [rows, channels] = x.shape as [number, number];
  const [y, mean, variance] = normalizeChannels(tf.reshape(x, [1, rows, channels]), {
    groups: channels,
    epsilon: layer.epsilon,
    gamma: layer.gamma?.read() ?? tf.ones([channels]),
    beta: layer.beta?.read() ?? tf.zeros([channels]),
  });
  // A rank's share of a batch can be empty, and its statistics are then NaN.
  if (rows > 0) {
    follow(layer, layer.movingMean, mean);
    follow(layer, layer.movingVariance, variance);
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
