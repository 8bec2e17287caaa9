import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { asMatrix, normalizeChannels, normalizeRows, untaped } from '@x/tfjs-patches/internal';
import { checkWidth } from './check-width.ts';
import { Module, type Mode } from './module.ts';
import { buffer, filled } from './weights.ts';

/** Gives the last axis a mean of 0 and a variance of 1, then scales and shifts it. `epsilon` is 1e-5 by default. */
export class LayerNorm extends Module {
  weight: tf.Variable;
  bias: tf.Variable | undefined;
  readonly #epsilon: number;

  constructor(width: number, options: { epsilon?: number; bias?: boolean } = {}) {
    super();
    checkOptionsObject('LayerNorm', options, ['epsilon', 'bias']);
    this.#epsilon = options.epsilon ?? 1e-5;
    this.weight = filled([width], 1);
    this.bias = options.bias === false ? undefined : filled([width], 0);
  }

  forward(x: tf.Tensor): tf.Tensor {
    checkWidth('LayerNorm', x, this.weight.size);
    const norm = { centered: true, epsilon: this.#epsilon, gamma: this.weight, beta: this.bias };
    return asMatrix(x, [x.rank - 1], (rows) => normalizeRows(rows, norm));
  }
}

/** Divides the last axis by its root mean square, then scales it by `offset + weight`. `epsilon` is 1e-6 by default. */
export class RMSNorm extends Module {
  weight: tf.Variable;
  readonly #epsilon: number;
  readonly #offset: number;

  constructor(width: number, options: { epsilon?: number; offset?: number } = {}) {
    super();
    checkOptionsObject('RMSNorm', options, ['epsilon', 'offset']);
    this.#epsilon = options.epsilon ?? 1e-6;
    this.#offset = options.offset ?? 0;
    this.weight = filled([width], 1 - this.#offset);
  }

  forward(x: tf.Tensor): tf.Tensor {
    checkWidth('RMSNorm', x, this.weight.size);
    const gamma = this.#offset === 0 ? this.weight : tf.add(this.weight, this.#offset);
    return asMatrix(x, [x.rank - 1], (rows) => normalizeRows(rows, { centered: false, epsilon: this.#epsilon, gamma }));
  }
}

/**
 * Normalizes each channel of the last axis. It uses the batch's statistics in training, and running statistics in
 * inference or while frozen. As in PyTorch, `momentum` (0.1) is a new batch's weight in the running statistics, and
 * `epsilon` is 1e-5.
 */
export class BatchNorm extends Module {
  weight: tf.Variable;
  bias: tf.Variable;
  running_mean: tf.Variable;
  running_var: tf.Variable;
  readonly #epsilon: number;
  readonly #momentum: number;

  constructor(channels: number, options: { epsilon?: number; momentum?: number } = {}) {
    super();
    checkOptionsObject('BatchNorm', options, ['epsilon', 'momentum']);
    this.#epsilon = options.epsilon ?? 1e-5;
    this.#momentum = options.momentum ?? 0.1;
    this.weight = filled([channels], 1);
    this.bias = filled([channels], 0);
    this.running_mean = tf.tidy(() => buffer(tf.zeros([channels])));
    this.running_var = tf.tidy(() => buffer(tf.ones([channels])));
  }

  forward(x: tf.Tensor, _?: Mode): tf.Tensor {
    const channels = this.weight.size;
    checkWidth('BatchNorm', x, channels);
    if (!this.training || !this.weight.trainable) {
      const scale = tf.mul(tf.rsqrt(tf.add(this.running_var, this.#epsilon)), this.weight);
      return tf.add(tf.mul(x, scale), tf.sub(this.bias, tf.mul(this.running_mean, scale)));
    }
    const rows = x.size / channels;
    const norm = { groups: channels, epsilon: this.#epsilon, gamma: this.weight, beta: this.bias };
    const [y, mean, variance] = normalizeChannels(tf.reshape(x, [1, rows, channels]), norm);
    // The running statistics need two rows for a variance. A rank's share of a batch may have one row or none.
    if (rows > 1) {
      this.#follow(this.running_mean, mean, 1);
      this.#follow(this.running_var, variance, rows / (rows - 1));
    }
    return tf.reshape(y, x.shape);
  }

  #follow(average: tf.Variable, value: tf.Tensor, correction: number): void {
    untaped(() => {
      const share = tf.mul(tf.reshape(value, average.shape), this.#momentum * correction);
      average.assign(tf.add(tf.mul(average, 1 - this.#momentum), share));
    });
  }
}
