import * as tf from '@tensorflow/tfjs';
import { dropoutMask, onlyInput } from '@x/tfjs-patches/internal';
import { requireRate, takeLayerOptions, type LayerOptions } from './layer-options.ts';

/** The options of `StochasticDepth`. */
export interface StochasticDepthOptions extends LayerOptions {
  /** The probability that the branch is dropped in training. */
  rate: number;
  /**
   * Whether the branch is dropped for each sample independently (`row`, the default), or for the whole `batch` at once.
   */
  mode?: 'row' | 'batch';
  /** A number that is mixed into the run's seed, so that the layer drops other samples. */
  seed?: number;
}

/** Drops a residual branch for whole samples, and scales the others up. Put it last in the branch, before the sum. */
export class StochasticDepth extends tf.layers.Layer {
  static readonly className = 'StochasticDepth';
  readonly #settings: { rate: number; mode: string; seed: number | undefined };

  constructor(options: StochasticDepthOptions) {
    super(options);
    takeLayerOptions(this, new.target === StochasticDepth, options, ['rate', 'mode', 'seed']);
    const { rate, mode = 'row', seed } = options;
    if (mode !== 'row' && mode !== 'batch')
      throw new RangeError(`StochasticDepth: mode must be row or batch, not ${mode}.`);
    this.#settings = { rate: requireRate('StochasticDepth', 'rate', rate), mode, seed: seed ?? undefined };
    this.supportsMasking = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[], kwargs: { training?: boolean } = {}): tf.Tensor {
    const x = onlyInput(this, inputs);
    const { rate, mode, seed } = this.#settings;
    if (!kwargs.training || rate === 0) return x;
    const shape = x.shape.map((size, axis) => (axis === 0 && mode === 'row' ? size : 1));
    return tf.tidy(() => tf.mul(x, dropoutMask(shape, rate, seed)));
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings } as tf.serialization.ConfigDict;
  }
}
