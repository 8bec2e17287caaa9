import * as tf from '@tensorflow/tfjs';
import { stockClass } from '../base/patch.ts';
import { asFloat } from '../base/shapes.ts';
import { draw } from '../random/seeded-ops.ts';
import { onlyInput } from './layer-inputs.ts';
import { addOptions, saveFields } from './options.ts';

interface Noise extends tf.layers.Layer {
  rate: number;
  stddev: number;
  seed?: number;
  noiseShape?: (number | null)[] | null;
}

/** What SELU gives far below 0. */
const SATURATION = -1.7580993408473766;

const NOISES: Record<string, (layer: Noise, x: tf.Tensor) => tf.Tensor> = {
  GaussianNoise: ({ stddev, seed }, x) => tf.add(x, tf.mul(draw('normal', x.shape, seed), stddev)),
  GaussianDropout: ({ rate, seed }, x) =>
    tf.mul(x, tf.add(tf.mul(draw('normal', x.shape, seed), Math.sqrt(rate / (1 - rate))), 1)),
  AlphaDropout({ rate, seed, noiseShape }, x) {
    const shape = noiseShape?.map((size, axis) => size ?? x.shape[axis]!) ?? x.shape;
    const dropped = tf.where(tf.greaterEqual(draw('uniform', shape, seed), rate), x, SATURATION);
    const scale = ((1 - rate) * (1 + rate * SATURATION ** 2)) ** -0.5;
    return tf.mul(tf.sub(dropped, SATURATION * rate), scale);
  },
};

/** Makes alpha dropout keep the mean and the variance, and gives the noise layers a `seed`. */
export function repairNoise(): void {
  for (const [className, noised] of Object.entries(NOISES)) {
    addOptions(className, { seed: null });
    stockClass<Noise>(className).prototype.call = function (this: Noise, inputs, kwargs) {
      this.invokeCallHook(inputs, kwargs);
      const x = onlyInput(this, inputs);
      const isOn = kwargs?.training && (this.rate === undefined || (this.rate > 0 && this.rate < 1));
      return isOn ? tf.tidy(() => noised(this, asFloat(x))) : x;
    };
  }
  saveFields('AlphaDropout', { noiseShape: null });
}
