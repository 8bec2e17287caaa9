import * as tf from '@tensorflow/tfjs';
import { inputShapes, lastSize, onlyInput } from '@x/tfjs-patches/internal';

/** Multiplies each channel by a weight of its own, as in ConvNeXt. */
export class LayerScale extends tf.layers.Layer {
  static readonly className = 'KerasLayerScale';
  #gamma!: tf.LayerVariable;

  override build(shapes: tf.Shape | tf.Shape[]): void {
    this.#gamma = this.addWeight('gamma', [lastSize(this, inputShapes(shapes)[0]!)], 'float32', tf.initializers.ones());
    this.built = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.mul(onlyInput(this, inputs), this.#gamma.read());
  }
}
