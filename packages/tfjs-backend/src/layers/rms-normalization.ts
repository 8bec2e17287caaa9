import * as tf from '@tensorflow/tfjs';
import { asMatrix, inputShapes, lastSize, normalizeRows, onlyInput } from '@x/tfjs-patches/internal';
import { requireEpsilon, takeLayerOptions, type LayerOptions } from './layer-options.ts';

/** The options of `RmsNormalization`. */
export interface RmsNormalizationOptions extends LayerOptions {
  /** The number that is added to the mean square to avoid a division by zero. 1e-6 by default. */
  epsilon?: number;
}

/** Divides by the root mean square of the last axis, then applies a learned scale. */
export class RmsNormalization extends tf.layers.Layer {
  static readonly className = 'RmsNormalization';
  readonly #epsilon: number;
  #gamma!: tf.LayerVariable;

  constructor(options: RmsNormalizationOptions = {}) {
    super(options);
    takeLayerOptions(this, new.target === RmsNormalization, options, ['epsilon']);
    this.#epsilon = requireEpsilon('RmsNormalization', options.epsilon ?? 1e-6);
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const width = lastSize(this, inputShapes(shapes)[0]!);
    this.#gamma = this.addWeight('gamma', [width], 'float32', tf.initializers.ones());
    this.inputSpec = [{ minNDim: 2, axes: { [-1]: width } }];
    this.built = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    const x = onlyInput(this, inputs);
    const norm = { centered: false, epsilon: this.#epsilon, gamma: this.#gamma.read() };
    return tf.tidy(() => asMatrix(x, [x.rank - 1], (rows) => normalizeRows(rows, norm)));
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), epsilon: this.#epsilon };
  }
}
