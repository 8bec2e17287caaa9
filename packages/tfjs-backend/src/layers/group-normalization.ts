import * as tf from '@tensorflow/tfjs';
import { asFloat, inputShapes, lastSize, normalizeChannels, onlyInput } from '@x/tfjs-patches/internal';
import { requireCount, requireEpsilon, takeLayerOptions, type LayerOptions } from './layer-options.ts';

/** The options of `GroupNormalization`. */
export interface GroupNormalizationOptions extends LayerOptions {
  /** The number of groups. It must divide the number of channels; one for each channel gives instance norm. */
  groups: number;
  /** The number that is added to the variance to avoid a division by zero. 1e-5 by default. */
  epsilon?: number;
}

/** Normalizes each sample of `[batch, ...space, channels]` over its space and each group of channels. */
export class GroupNormalization extends tf.layers.Layer {
  static readonly className = 'GroupNormalization';
  readonly #groups: number;
  readonly #epsilon: number;
  #gamma!: tf.LayerVariable;
  #beta!: tf.LayerVariable;

  constructor(options: GroupNormalizationOptions) {
    super(options);
    takeLayerOptions(this, new.target === GroupNormalization, options, ['groups', 'epsilon']);
    this.#groups = requireCount('GroupNormalization', 'groups', options.groups);
    this.#epsilon = requireEpsilon('GroupNormalization', options.epsilon ?? 1e-5);
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const channels = lastSize(this, inputShapes(shapes)[0]!);
    if (channels % this.#groups !== 0) {
      throw new Error(
        `Layer ${this.name}: groups (${this.#groups}) must divide the channels on the last axis (${channels}).`,
      );
    }
    this.#gamma = this.addWeight('gamma', [channels], 'float32', tf.initializers.ones());
    this.#beta = this.addWeight('beta', [channels], 'float32', tf.initializers.zeros());
    this.inputSpec = [{ minNDim: 2, axes: { [-1]: channels } }];
    this.built = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.tidy(() => {
      const x = asFloat(onlyInput(this, inputs));
      const flat = tf.reshape(x, [x.shape[0]!, tf.util.sizeFromShape(x.shape.slice(1, -1)), x.shape.at(-1)!]);
      const weights = { gamma: this.#gamma.read(), beta: this.#beta.read() };
      return tf.reshape(
        normalizeChannels(flat, { groups: this.#groups, epsilon: this.#epsilon, ...weights })[0],
        x.shape,
      );
    });
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), groups: this.#groups, epsilon: this.#epsilon };
  }
}
