import * as tf from '@tensorflow/tfjs';
import { onlyInput, untaped } from '@x/tfjs-patches/internal';
import { takeLayerOptions, type LayerOptions } from './layer-options.ts';

/** Gives the values of `x` as a constant, so that no gradient flows back through the result. */
export function stopGradient<T extends tf.Tensor>(x: T): T {
  return untaped(() => tf.clone(x));
}

/** A layer that passes its input on, and lets no gradient flow back. */
export class StopGradient extends tf.layers.Layer {
  static readonly className = 'StopGradient';

  constructor(options: LayerOptions = {}) {
    super(options);
    takeLayerOptions(this, new.target === StopGradient, options, []);
    this.supportsMasking = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return stopGradient(onlyInput(this, inputs));
  }
}
