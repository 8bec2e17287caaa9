import * as tf from '@tensorflow/tfjs';
import { asFloat, inputShapes, onlyInput, untaped } from '@x/tfjs-patches/internal';
import { takeLayerOptions, type LayerOptions } from './layer-options.ts';

type Numbers = number | ArrayLike<Numbers>;

/** The options of `Normalization`. */
export interface NormalizationOptions extends LayerOptions {
  /** The axes on which each index has its own mean and variance: -1 by default, or null for one pair overall. */
  axis?: number | readonly number[] | null;
  /** Fixed statistics. Without them, the layer keeps them as weights, which `adapt` sets. */
  mean?: Numbers;
  variance?: Numbers;
  /** Whether it undoes the normalization. False by default. */
  invert?: boolean;
}

const LEAST_SPREAD = 1e-7;

/** Subtracts a mean and divides by a standard deviation. Training changes neither. */
export class Normalization extends tf.layers.Layer {
  static readonly className = 'Normalization';
  readonly #axes: number[];
  readonly #fixed: [mean: Numbers, variance: Numbers] | undefined;
  readonly #invert: boolean;
  /** The layer's weights: the mean, the variance, and the number of values that they were computed from. */
  #statistics: tf.LayerVariable[] = [];
  /** The input's shape, with 1 on the axes that share their statistics. */
  #shape!: number[];

  constructor(options: NormalizationOptions = {}) {
    super(options);
    takeLayerOptions(this, new.target === Normalization, options, ['axis', 'mean', 'variance', 'invert']);
    const { axis = -1, mean, variance, invert = false } = options;
    if ((mean == null) !== (variance == null))
      throw new TypeError('Normalization takes both mean and variance, or neither.');
    if (!flat(variance ?? 0).every((value) => value >= 0)) {
      throw new RangeError(`Normalization: a variance must be 0 or more, not ${variance}.`);
    }
    this.#axes = [axis ?? []].flat();
    this.#invert = invert;
    this.#fixed = mean == null ? undefined : [plain(mean), plain(variance!)];
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const shape = inputShapes(shapes)[0]!;
    const axes = this.#axes.map((axis) => (axis < 0 ? axis + shape.length : axis)).sort((a, b) => a - b);
    if (!axes.every((axis) => axis > 0 && shape[axis] != null)) {
      throw new Error(
        `Layer ${this.name}: the axes [${this.#axes}] must lie after the batch and have known sizes, ` +
          `but its input has shape ${JSON.stringify(shape)}.`,
      );
    }
    const sizes = axes.map((axis) => shape[axis]!);
    this.#shape = shape.map((size, axis) => (axes.includes(axis) ? size! : 1));
    const add = (name: string, size: number[], value: number): tf.LayerVariable =>
      this.addWeight(name, size, 'float32', tf.initializers.constant({ value }), undefined, false);
    if (!this.#fixed) this.#statistics = [add('mean', sizes, 0), add('variance', sizes, 1), add('count', [], 0)];
    for (const values of this.#fixed ?? []) {
      if ([1, tf.util.sizeFromShape(sizes)].includes(flat(values).length)) continue;
      throw new Error(`Layer ${this.name} has ${flat(values).length} statistics for axes of sizes [${sizes}].`);
    }
    this.inputSpec = [{ ndim: shape.length, axes: Object.fromEntries(axes.map((axis) => [axis, shape[axis]!])) }];
    this.built = true;
  }

  /** Sets the mean and the variance to those of `data`, a batch of inputs. The layer must have been built. */
  adapt(data: tf.Tensor): void {
    if (this.#fixed) throw new Error(`Layer ${this.name} was given its mean and variance, so it cannot adapt them.`);
    if (!this.built) throw new Error(`Layer ${this.name} has no weights yet. Put it in a model before you call adapt.`);
    if (data.size === 0) throw new Error(`Layer ${this.name} cannot adapt to no data.`);
    this.assertInputCompatibility(data);
    untaped(() => {
      const shared = [...this.#shape.keys()].filter((axis) => this.#shape[axis] === 1);
      const { mean, variance } = tf.moments(asFloat(data), shared);
      [mean, variance, tf.scalar(data.size / mean.size)].forEach((value, index) => {
        const weight = this.#statistics[index]!;
        weight.write(tf.reshape(value, weight.shape as number[]));
      });
    });
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.tidy(() => {
      const x = asFloat(onlyInput(this, inputs));
      const given =
        this.#fixed?.map((values) => tf.tensor1d(flat(values))) ??
        this.#statistics.slice(0, 2).map((weight) => weight.read());
      const [mean, variance] = given.map((values) => tf.reshape(values, values.size > 1 ? this.#shape : []));
      const spread = tf.maximum(tf.sqrt(variance!), LEAST_SPREAD);
      return this.#invert ? tf.add(tf.mul(x, spread), mean!) : tf.div(tf.sub(x, mean!), spread);
    });
  }

  override getConfig(): tf.serialization.ConfigDict {
    const [mean = null, variance = null] = this.#fixed ?? [];
    return {
      ...super.getConfig(),
      axis: this.#axes,
      invert: this.#invert,
      mean,
      variance,
    } as tf.serialization.ConfigDict;
  }
}

const flat = (values: Numbers): number[] => (typeof values === 'object' ? Array.from(values).flatMap(flat) : [values]);

/** Copies nested numbers into plain arrays, because a saved model's JSON cannot hold typed ones. */
const plain = (values: Numbers): Numbers => (typeof values === 'object' ? Array.from(values, plain) : values);
