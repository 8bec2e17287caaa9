import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { asFloat, inputShapes, lastSize } from '@x/tfjs-patches/internal';
import { attend } from './attend.ts';
import { requireCount, requireRate, takeLayerOptions, type LayerOptions } from './layer-options.ts';
import { project, PROJECTION_OPTIONS, WeightSettings, type Projection, type ProjectionOptions } from './projections.ts';

/** The options of `MultiHeadAttention`. */
export interface MultiHeadAttentionOptions extends LayerOptions, ProjectionOptions {
  /** The number of heads. Without `keyDim`, it must divide the input's width. */
  numHeads: number;
  /** The size of each head's queries and keys. With it, the weights are separate projections in Keras's layout. */
  keyDim?: number;
  /** The size of each head's values, which is `keyDim` by default. This option needs `keyDim`. */
  valueDim?: number;
  /** The width of the output: the input's by default. It needs `keyDim`. */
  outputDim?: number;
  /** Whether a position sees only itself and earlier ones. False by default. */
  causal?: boolean;
  /** Whether the last input is a mask `[batch, time, keys]`, zero where a key is hidden. False by default. */
  pairMask?: boolean;
  /** The share of attention weights dropped in training. 0 by default. */
  dropout?: number;
  /** Whether the projections have biases. True by default. */
  useBias?: boolean;
}

type Settings = Omit<MultiHeadAttentionOptions, keyof LayerOptions | keyof ProjectionOptions>;

const NAME = 'MultiHeadAttention';
const SIZES = ['keyDim', 'valueDim', 'outputDim'] as const;

/**
 * Attention over `x` of shape `[batch, time, width]`. Apply it to `x` or `[x, memory]`, or with `keyDim` also to `[x,
 * values, keys]`. A key is ignored if it is masked as padding, or if an optional last input `[batch, keys]` is 0 for
 * it.
 */
export class MultiHeadAttention extends tf.layers.Layer {
  static readonly className = 'MultiHeadAttention';
  readonly #settings: Settings;
  readonly #weightSettings: WeightSettings;
  /** The input projections. Their outputs, in order, are the queries, the keys and the values. */
  #toHeads!: Projection[];
  #toOutput!: Projection;

  constructor(options: MultiHeadAttentionOptions) {
    super(options);
    const own = ['numHeads', 'causal', 'dropout', 'useBias', 'pairMask', ...SIZES, ...PROJECTION_OPTIONS];
    takeLayerOptions(this, new.target === MultiHeadAttention, options, own);
    const { numHeads, causal = false, dropout = 0, useBias = true, pairMask } = options;
    const sizes = SIZES.filter((name) => options[name] != null);
    if (sizes.length > 0 && sizes[0] !== 'keyDim') throw new TypeError(`${NAME}: ${sizes[0]} needs keyDim too.`);
    this.#settings = {
      numHeads: requireCount(NAME, 'numHeads', numHeads),
      causal,
      dropout: requireRate(NAME, 'dropout', dropout),
      useBias,
      ...(pairMask && { pairMask }),
      ...Object.fromEntries(sizes.map((name) => [name, requireCount(NAME, name, options[name]!)])),
    };
    this.#weightSettings = new WeightSettings(options);
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const { sequences } = this.#roles(inputShapes(shapes), (shape) => shape);
    const [width, memory, keyWidth = memory] = sequences.map((shape) => lastSize(this, shape)) as [number, ...number[]];
    const { numHeads, keyDim, valueDim = keyDim!, outputDim = width } = this.#settings;
    if (keyDim) {
      this.#toHeads = [
        this.#addProjection('query/', [width], [numHeads, keyDim]),
        this.#addProjection('key/', [keyWidth ?? width], [numHeads, keyDim]),
        this.#addProjection('value/', [memory ?? width], [numHeads, valueDim]),
      ];
      this.#toOutput = this.#addProjection('attention_output/', [numHeads, valueDim], [outputDim]);
    } else {
      if (width % numHeads !== 0) {
        throw new Error(`Layer ${this.name}: numHeads (${numHeads}) must divide the input's width (${width}).`);
      }
      this.#toHeads = memory
        ? [this.#addProjection('query_', [width], [width]), this.#addProjection('key_value_', [memory], [2 * width])]
        : [this.#addProjection('qkv_', [width], [3 * width])];
      this.#toOutput = this.#addProjection('output_', [width], [width]);
    }
    this.built = true;
  }

  override computeOutputShape(shapes: tf.Shape | tf.Shape[]): tf.Shape {
    const shape = inputShapes(shapes)[0]!;
    return shape.with(-1, this.#settings.outputDim ?? shape.at(-1)!);
  }

  override call(inputs: tf.Tensor | tf.Tensor[], kwargs: { training?: boolean; mask?: unknown } = {}): tf.Tensor {
    const { sequences, mask } = this.#roles([inputs].flat(), (input) => input.shape);
    const [x, values = x, keys = values] = sequences as [tf.Tensor, ...tf.Tensor[]];
    const { keyDim, causal, dropout } = this.#settings;
    if (!keyDim && sequences.length !== this.#toHeads.length) {
      const built = sequences.length > 1 ? 'without' : 'with';
      throw new Error(`Layer ${this.name} was built ${built} a memory input. Use a second layer.`);
    }
    return tf.tidy(() => {
      const sources = keyDim ? [x, keys, values] : sequences;
      const heads = sources.flatMap((source, index) => this.#heads(source, this.#toHeads[index]!));
      const ownMask = (source: tf.Tensor): unknown => (source === x && kwargs.mask) || maskOf(source);
      const masks = [...new Set([keys, values])]
        .map(ownMask)
        .concat(mask)
        .filter((each) => each instanceof tf.Tensor);
      const mixed = attend(heads[0]!, heads[1]!, heads[2]!, {
        causal,
        masks,
        dropoutRate: kwargs.training ? dropout : 0,
      });
      const rows = project(tf.transpose(mixed, [0, 2, 1, 3]), this.#toOutput);
      return tf.reshape(rows, this.computeOutputShape(x.shape) as number[]);
    });
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings, ...this.#weightSettings.getConfig() };
  }

  /** Tells the inputs apart by their rank, and checks that they fit each other. */
  #roles<T>(inputs: T[], shapeOf: (input: T) => tf.Shape): { sequences: T[]; mask?: T } {
    const { keyDim, pairMask, causal } = this.#settings;
    const shapes = inputs.map(shapeOf);
    const mask = pairMask || shapes.at(-1)!.length === 2 ? shapes.at(-1) : undefined;
    const [x, values = x, keys = values, ...more] = mask ? shapes.slice(0, -1) : shapes;
    const agree = (a?: number | null, b?: number | null): boolean => a == null || b == null || a === b;
    const fits =
      [x, values, keys].every((shape) => shape?.length === 3) &&
      more.length === 0 &&
      shapes.length - (mask ? 1 : 0) <= (keyDim ? 3 : 2) &&
      shapes.every((shape) => agree(shape[0], x![0])) &&
      agree(keys![1], values![1]) &&
      agree(mask?.at(-1), keys![1]) &&
      (!pairMask || (mask!.length === 3 && agree(mask![1], x![1])));
    if (!fits) {
      throw new Error(
        `Layer ${this.name} takes x [batch, time, width], then optionally memory [batch, keys, width] and ` +
          `a mask [batch, ${pairMask ? 'time, ' : ''}keys], but got shapes ${JSON.stringify(shapes)}.`,
      );
    }
    const sequences = mask ? inputs.slice(0, -1) : inputs;
    if (sequences.length > 1 && causal && !keyDim) {
      throw new Error(`Layer ${this.name} is causal, so it takes no memory. For self-attention pass x once.`);
    }
    return { sequences, mask: mask && inputs.at(-1) };
  }

  #addProjection(prefix: string, from: number[], to: number[]): Projection {
    const [type, initializer, ...rest] = this.#weightSettings.of('kernel');
    // The initializer must scale a kernel with a head axis by the fan-in and fan-out of the equivalent matrix.
    const asMatrix = Object.assign(Object.create(initializer) as object, {
      apply: (shape: number[]) =>
        tf.tidy(() =>
          tf.reshape(
            (initializer as { apply(shape: number[]): tf.Tensor }).apply([from, to].map(tf.util.sizeFromShape)),
            shape,
          ),
        ),
    });
    return {
      kernel: this.addWeight(`${prefix}kernel`, [...from, ...to], type, asMatrix as never, ...rest),
      bias: this.#settings.useBias
        ? this.addWeight(`${prefix}bias`, to, ...this.#weightSettings.of('bias'))
        : undefined,
    };
  }

  /**
   * Projects an input to queries, keys or values, each `[batch, heads, time, size]`. A fused projection gives several
   * of these from one matrix product.
   */
  #heads(input: tf.Tensor, projection: Projection): tf.Tensor[] {
    const [from, to, headSize] = projection.kernel.shape as [number, number, number?];
    if (input.shape[2] !== from)
      throw new Error(`Layer ${this.name} was built for width ${from}, but got [${input.shape}].`);
    const { numHeads } = this.#settings;
    const width = this.#toOutput.kernel.shape[0]!;
    const parts = headSize ? [1, numHeads, headSize] : [to / width, numHeads, width / numHeads];
    const rows = project(asFloat(input), projection);
    return tf.unstack(tf.transpose(tf.reshape(rows, [...input.shape.slice(0, 2), ...parts]), [2, 0, 3, 1, 4]));
  }
}
