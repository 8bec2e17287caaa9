import * as tf from '@tensorflow/tfjs';
import { dropoutMask, onlyInput } from '@x/tfjs-patches/internal';
import { requireRate, takeLayerOptions, type LayerOptions } from './layer-options.ts';

/** The options of `SpatialDropout`. */
export interface SpatialDropoutOptions extends LayerOptions {
  /** The share of channels dropped in training. */
  rate: number;
  /** Where the channels are. `channelsLast` by default. */
  dataFormat?: 'channelsLast' | 'channelsFirst';
  /** A number that is mixed into the run's seed, so that the layer drops other channels. */
  seed?: number;
}

/** Drops whole channels of each sample, in sequences, images or volumes. */
export class SpatialDropout extends tf.layers.Layer {
  static readonly className = 'SpatialDropout';
  readonly #settings: { rate: number; dataFormat: string; seed: number | undefined };

  constructor(options: SpatialDropoutOptions) {
    super(options);
    takeLayerOptions(this, new.target === SpatialDropout, options, ['rate', 'dataFormat', 'seed']);
    const { rate, dataFormat = 'channelsLast', seed } = options;
    if (dataFormat !== 'channelsLast' && dataFormat !== 'channelsFirst') {
      throw new RangeError(`SpatialDropout: dataFormat must be channelsLast or channelsFirst, not ${dataFormat}.`);
    }
    this.#settings = { rate: requireRate('SpatialDropout', 'rate', rate), dataFormat, seed: seed ?? undefined };
    this.inputSpec = [{ minNDim: 3 }];
    this.supportsMasking = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[], kwargs: { training?: boolean } = {}): tf.Tensor {
    const x = onlyInput(this, inputs);
    const { rate, dataFormat, seed } = this.#settings;
    if (!kwargs.training || rate === 0) return x;
    const channels = dataFormat === 'channelsFirst' ? 1 : x.rank - 1;
    const shape = x.shape.map((size, axis) => (axis === 0 || axis === channels ? size : 1));
    return tf.tidy(() => tf.mul(x, dropoutMask(shape, rate, seed)));
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings } as tf.serialization.ConfigDict;
  }
}
