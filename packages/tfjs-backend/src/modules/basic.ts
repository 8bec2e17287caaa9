import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { dropoutMask, reshaped } from '@x/tfjs-patches/internal';
import { stopGradient } from '../layers/stop-gradient.ts';
import { checkWidth } from './check-width.ts';
import { Module, type Mode } from './module.ts';
import { normal, uniform } from './weights.ts';

/** `x · weightᵀ + bias` along the last axis. The weight is `[outputs, inputs]`. */
export class Linear extends Module {
  weight: tf.Variable;
  bias: tf.Variable | undefined;

  constructor(inputs: number, outputs: number, options: { bias?: boolean } = {}) {
    super();
    checkOptionsObject('Linear', options, ['bias']);
    this.weight = uniform([outputs, inputs], inputs);
    this.bias = options.bias === false ? undefined : uniform([outputs], inputs);
  }

  forward(x: tf.Tensor): tf.Tensor {
    const [outputs, inputs] = this.weight.shape as [number, number];
    checkWidth('Linear', x, inputs);
    const product = tf.matMul(reshaped(x, [x.size / inputs, inputs]), this.weight, false, true);
    return reshaped(this.bias ? tf.add(product, this.bias) : product, x.shape.with(-1, outputs));
  }
}

/** A table with `width` numbers for each id. The row `paddingIndex` starts at zero, and look-ups do not train it. */
export class Embedding extends Module {
  weight: tf.Variable;
  readonly #paddingIndex: number | undefined;

  constructor(count: number, width: number, options: { paddingIndex?: number | undefined } = {}) {
    super();
    checkOptionsObject('Embedding', options, ['paddingIndex']);
    const { paddingIndex } = options;
    if (paddingIndex !== undefined && !(Number.isInteger(paddingIndex) && paddingIndex >= 0 && paddingIndex < count))
      throw new RangeError(`paddingIndex must be one of the ${count} rows, not ${paddingIndex}.`);
    this.#paddingIndex = paddingIndex;
    this.weight = normal([count, width], paddingIndex);
  }

  forward(ids: tf.Tensor): tf.Tensor {
    const whole = ids.dtype === 'int32' ? ids : tf.cast(ids, 'int32');
    const rows = tf.gather(this.weight, whole);
    if (this.#paddingIndex === undefined) return rows;
    const isPadding = tf.expandDims(tf.equal(whole, tf.scalar(this.#paddingIndex, 'int32')), -1);
    return tf.where(isPadding, stopGradient(rows), rows);
  }
}

/** In training, zeroes each element with probability `rate`, and scales the others up. */
export class Dropout extends Module {
  readonly rate: number;

  constructor(rate = 0.5) {
    super();
    if (!(rate >= 0 && rate < 1)) throw new RangeError(`A dropout rate must be at least 0 and under 1, not ${rate}.`);
    this.rate = rate;
  }

  forward(x: tf.Tensor, _?: Mode): tf.Tensor {
    return this.training && this.rate > 0 ? tf.mul(x, dropoutMask(x.shape, this.rate)) : x;
  }
}

/** Runs modules and functions one after the other. Their weights are named by position, as in `0.weight`. */
export class Sequential extends Module {
  readonly '': (Module | ((x: tf.Tensor) => tf.Tensor))[];

  constructor(...steps: (Module | ((x: tf.Tensor) => tf.Tensor))[]) {
    super();
    this[''] = steps;
  }

  forward(x: tf.Tensor, _?: Mode): tf.Tensor {
    const next = (y: tf.Tensor, step: Sequential[''][number]): tf.Tensor =>
      typeof step === 'function' ? step(y) : (step.forward(y as never) as tf.Tensor);
    return this[''].reduce(next, x);
  }
}
