import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { asFloat, dropoutMask, inputShapes, lastSize } from '@x/tfjs-patches/internal';

export interface AttentionSettings {
  /** `dot` and `concat` are the scores of Keras's `Attention`, and `additive` is that of `AdditiveAttention`. */
  scoreMode: 'dot' | 'concat' | 'additive';
  useScale: boolean;
  dropout: number;
  causal: boolean;
}

/** Attention with one head and no projections, over `[query, value]` or `[query, value, key]`. */
export class Attention extends tf.layers.Layer {
  static readonly className = 'KerasAttention';
  readonly #settings: AttentionSettings;
  #scale: tf.LayerVariable | undefined;
  #scoreWeight: tf.LayerVariable | undefined;

  constructor({
    scoreMode = 'dot',
    useScale = false,
    dropout = 0,
    causal = false,
    ...shared
  }: Partial<AttentionSettings>) {
    super(shared);
    if (!['dot', 'concat', 'additive'].includes(scoreMode))
      throw new RangeError(`There is no score_mode ${scoreMode}.`);
    this.#settings = { scoreMode, useScale, dropout, causal };
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const all = inputShapes(shapes);
    if (all.length < 2 || all.length > 3 || all.some(({ length }) => length !== 3)) {
      throw new Error(`Layer ${this.name} takes two or three sequences, but got the shapes ${JSON.stringify(all)}.`);
    }
    const { scoreMode, useScale } = this.#settings;
    const add = (name: string, shape: number[]): tf.LayerVariable =>
      this.addWeight(name, shape, 'float32', tf.initializers.ones());
    if (useScale) this.#scale = add('scale', scoreMode === 'additive' ? [lastSize(this, all[0]!)] : []);
    if (scoreMode === 'concat') this.#scoreWeight = add('concat_score_weight', []);
    this.built = true;
  }

  override computeOutputShape(shapes: tf.Shape | tf.Shape[]): tf.Shape {
    const [query, value] = inputShapes(shapes);
    return query!.with(-1, value!.at(-1)!);
  }

  override call(inputs: tf.Tensor | tf.Tensor[], { training }: { training?: boolean } = {}): tf.Tensor {
    const [query, value, key = value] = inputs as [tf.Tensor, tf.Tensor, tf.Tensor?];
    const { causal, dropout } = this.#settings;
    return tf.tidy(() => {
      let scores = this.#scores(query, key);
      const [valueMask, queryMask] = [maskOf(value), maskOf(query)];
      const isLater = (): tf.Tensor =>
        tf.greater(tf.range(0, key.shape[1]!), tf.expandDims(tf.range(0, query.shape[1]!), 1));
      const hidden = [valueMask && tf.expandDims(tf.logicalNot(valueMask), 1), causal && isLater()].filter(
        (mask) => !!mask,
      );
      if (hidden.length > 0) scores = tf.sub(scores, tf.mul(asFloat(hidden.reduce((a, b) => tf.logicalOr(a, b))), 1e9));
      const weights = tf.softmax(scores);
      const y = tf.matMul(
        training && dropout > 0 ? tf.mul(weights, dropoutMask(weights.shape, dropout, undefined)) : weights,
        value,
      );
      return queryMask ? tf.mul(y, tf.expandDims(asFloat(queryMask), -1)) : y;
    });
  }

  override computeMask(_inputs: unknown, masks?: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return [masks].flat()[0]!;
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings };
  }

  #scores(query: tf.Tensor, key: tf.Tensor): tf.Tensor {
    const scaled = (x: tf.Tensor): tf.Tensor => (this.#scale ? tf.mul(x, this.#scale.read()) : x);
    if (this.#settings.scoreMode === 'dot') return scaled(tf.matMul(query, key, false, true));
    const pairs = tf.add(tf.expandDims(query, 2), tf.expandDims(key, 1));
    if (!this.#scoreWeight) return tf.sum(scaled(tf.tanh(pairs)), -1);
    return tf.mul(tf.sum(tf.tanh(scaled(pairs)), -1), this.#scoreWeight.read());
  }
}
