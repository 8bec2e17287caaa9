import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { asFloat, inputShapes, lastSize } from '@x/tfjs-patches/internal';
import { attend } from '../../layers/attend.ts';
import { WeightOptions } from './weight-options.ts';

interface GroupedSettings {
  headDim: number;
  numQueryHeads: number;
  numKeyValueHeads: number;
  useBias?: boolean;
  dropout?: number;
  causal?: boolean;
  /** Whether the last input is a `[batch, time, keys]` mask. A `[batch, keys]` mask is recognized without this flag. */
  pairMask?: boolean;
}

type Projection = (x: tf.Tensor) => tf.Tensor;

/** Attention over `[query, value]` or `[query, value, key]`, in which groups of heads share their keys and values. */
export class GroupedQueryAttention extends tf.layers.Layer {
  static readonly className = 'KerasGroupedQueryAttention';
  readonly #settings: Required<GroupedSettings>;
  readonly #weightOptions: WeightOptions;
  #toHeads!: Projection[];
  #toOutput!: Projection;

  constructor({
    headDim,
    numQueryHeads,
    numKeyValueHeads,
    useBias = true,
    dropout = 0,
    causal = false,
    pairMask = false,
    ...shared
  }: GroupedSettings) {
    super(shared);
    if (numQueryHeads % numKeyValueHeads !== 0)
      throw new RangeError('num_key_value_heads must divide num_query_heads.');
    this.#settings = { headDim, numQueryHeads, numKeyValueHeads, useBias, dropout, causal, pairMask };
    this.#weightOptions = new WeightOptions(shared);
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const { headDim, numQueryHeads, numKeyValueHeads } = this.#settings;
    const { sequences } = this.#roles(inputShapes(shapes), ({ length }) => length);
    const [query, key, value] = sequences.map((shape) => lastSize(this, shape)) as [number, number, number];
    this.#toHeads = [
      this.#addProjection('query', [query], [numQueryHeads, headDim]),
      this.#addProjection('key', [key], [numKeyValueHeads, headDim]),
      this.#addProjection('value', [value], [numKeyValueHeads, headDim]),
    ];
    this.#toOutput = this.#addProjection('attention_output', [numQueryHeads, headDim], [query]);
    this.built = true;
  }

  override computeOutputShape(shapes: tf.Shape | tf.Shape[]): tf.Shape {
    return inputShapes(shapes)[0]!;
  }

  override call(inputs: tf.Tensor | tf.Tensor[], { training }: { training?: boolean } = {}): tf.Tensor {
    const { sequences, mask } = this.#roles([inputs].flat(), ({ rank }) => rank);
    const { causal, dropout } = this.#settings;
    const swapped = (x: tf.Tensor): tf.Tensor => tf.transpose(x, [0, 2, 1, 3]);
    return tf.tidy(() => {
      const [query, key, value] = sequences.map((x, place) => swapped(this.#toHeads[place]!(asFloat(x))));
      const masks = [...new Set(sequences.slice(1).map(maskOf)), mask].filter((each) => each instanceof tf.Tensor);
      return this.#toOutput(
        swapped(attend(query!, key!, value!, { causal, masks, dropoutRate: training ? dropout : 0 })),
      );
    });
  }

  override computeMask(_inputs: unknown, masks?: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return [masks].flat()[0]!;
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings, ...this.#weightOptions.getConfig() };
  }

  /** Splits the inputs into `[query, key, value]` and an optional mask. Keras passes the value before the key. */
  #roles<Input>(inputs: Input[], rankOf: (input: Input) => number): { sequences: Input[]; mask: Input | undefined } {
    const hasMask = this.#settings.pairMask || rankOf(inputs.at(-1)!) === 2;
    const [query, value, key = value] = hasMask ? inputs.slice(0, -1) : inputs;
    if (!value) throw new Error(`Layer ${this.name} takes a query and a value.`);
    return { sequences: [query!, key!, value], mask: hasMask ? inputs.at(-1) : undefined };
  }

  #addProjection(name: string, from: number[], to: number[]): Projection {
    const kernel = this.addWeight(`${name}/kernel`, [...from, ...to], ...this.#weightOptions.of('kernel'));
    const bias = this.#settings.useBias && this.addWeight(`${name}/bias`, to, ...this.#weightOptions.of('bias'));
    const width = tf.util.sizeFromShape(from);
    return (x) => {
      const rows = tf.matMul(tf.reshape(x, [-1, width]), tf.reshape(kernel.read(), [width, -1]));
      const y = tf.reshape(rows, [...x.shape.slice(0, 2), ...to]);
      return bias ? tf.add(y, bias.read()) : y;
    };
  }
}
