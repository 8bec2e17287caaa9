import * as tf from '@tensorflow/tfjs';
import { inputShapes, lastSize, onlyInput } from '@x/tfjs-patches/internal';
import { requireCount, takeLayerOptions, type LayerOptions } from './layer-options.ts';

/** The options of `PositionEmbedding`. */
export interface PositionEmbeddingOptions extends LayerOptions {
  /** The longest sequence that the layer will see. */
  maxLength: number;
}

/** Adds a learned vector to each position of `[batch, time, width]`. */
export class PositionEmbedding extends tf.layers.Layer {
  static readonly className = 'PositionEmbedding';
  readonly #maxLength: number;
  #embeddings!: tf.LayerVariable;

  constructor(options: PositionEmbeddingOptions) {
    super(options);
    takeLayerOptions(this, new.target === PositionEmbedding, options, ['maxLength']);
    this.#maxLength = requireCount('PositionEmbedding', 'maxLength', options.maxLength);
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const shape = inputShapes(shapes)[0]!;
    this.#checkShape(shape);
    const width = lastSize(this, shape);
    // Positions start in the same range as tfjs's token embeddings, so that neither dominates their sum.
    const initializer = tf.initializers.randomUniform({ minval: -0.05, maxval: 0.05 });
    this.#embeddings = this.addWeight('embeddings', [this.#maxLength, width], 'float32', initializer);
    this.inputSpec = [{ axes: { [-1]: width } }];
    this.built = true;
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    const x = onlyInput(this, inputs);
    this.#checkShape(x.shape);
    const all = this.#embeddings.read();
    return tf.tidy(() => tf.add(x, x.shape[1] === this.#maxLength ? all : tf.slice(all, 0, x.shape[1])));
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), maxLength: this.#maxLength };
  }

  #checkShape(shape: tf.Shape): void {
    if (shape.length === 3 && (shape[1] ?? 0) <= this.#maxLength) return;
    throw new Error(
      `Layer ${this.name} takes [batch, time, width] with time at most maxLength (${this.#maxLength}), ` +
        `but got ${JSON.stringify(shape)}. Cut the sequences or raise maxLength.`,
    );
  }
}
