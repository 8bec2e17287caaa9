import * as tf from '@tensorflow/tfjs';
import { inputShapes, lastSize } from '@x/tfjs-patches';
import { requireCount, requireLayerOptions, type LayerOptions } from './layer-options.ts';
import { attend } from './attend.ts';

export interface MultiHeadAttentionOptions extends LayerOptions {
  /** The number of heads. It must divide the input's width. */
  numHeads: number;
  /** Whether a position sees only itself and earlier ones. False by default. */
  causal?: boolean;
  /** The share of attention weights dropped in training. 0 by default. */
  dropout?: number;
  /** Whether the projections have biases. True by default. */
  useBias?: boolean;
}

interface Projection {
  kernel: tf.LayerVariable;
  bias?: tf.LayerVariable;
}

/**
 * Attention over `x` of shape `[batch, time, width]`. Apply it to `x`, `[x, mask]`, `[x, memory]` or `[x, memory, mask]`.
 * Keys and values come from `memory` if there is one. `mask` is `[batch, keys]`, and zero at padding.
 */
export class MultiHeadAttention extends tf.layers.Layer {
  static readonly className = 'MultiHeadAttention';
  readonly #settings: Required<Omit<MultiHeadAttentionOptions, keyof LayerOptions>>;
  #fromInput!: Projection;
  #fromMemory?: Projection;
  #toOutput!: Projection;

  constructor(options: MultiHeadAttentionOptions) {
    super(options);
    if (new.target === MultiHeadAttention)
      requireLayerOptions('MultiHeadAttention', options, ['numHeads', 'causal', 'dropout', 'useBias']);
    const { numHeads, causal = false, dropout = 0, useBias = true } = options;
    if (!(dropout >= 0 && dropout < 1)) {
      throw new RangeError(`MultiHeadAttention: dropout must be at least 0 and below 1, not ${dropout}.`);
    }
    this.#settings = { numHeads: requireCount('MultiHeadAttention', 'numHeads', numHeads), causal, dropout, useBias };
    this.supportsMasking = true;
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const { x, memory } = this.#roles(inputShapes(shapes), (shape) => shape);
    const width = lastSize(this, x);
    if (width % this.#settings.numHeads !== 0) {
      throw new Error(
        `Layer ${this.name}: numHeads (${this.#settings.numHeads}) must divide the input's width (${width}).`,
      );
    }
    this.#fromInput = memory
      ? this.#addProjection('query', width, width)
      : this.#addProjection('qkv', width, 3 * width);
    this.#fromMemory = memory && this.#addProjection('key_value', lastSize(this, memory), 2 * width);
    this.#toOutput = this.#addProjection('output', width, width);
    this.built = true;
  }

  override computeOutputShape(shapes: tf.Shape | tf.Shape[]): tf.Shape {
    return inputShapes(shapes)[0]!;
  }

  override call(inputs: tf.Tensor | tf.Tensor[], kwargs: { training?: boolean; mask?: unknown } = {}): tf.Tensor {
    const { x, memory, mask } = this.#roles([inputs].flat(), (input) => input.shape);
    if (!memory !== !this.#fromMemory) {
      throw new Error(
        `Layer ${this.name} was built ${memory ? 'without' : 'with'} a memory input. Use a second layer.`,
      );
    }
    // tfjs hands the last mask it met to all later layers, on any branch, so such a mask cannot be trusted.
    if (kwargs.mask != null && !mask) {
      throw new Error(
        `Layer ${this.name} does not use the mask of maskZero. Pass the tokens or a mask as its last input.`,
      );
    }
    return tf.tidy(() => {
      const heads = [...this.#heads(x, this.#fromInput), ...(memory ? this.#heads(memory, this.#fromMemory!) : [])];
      const { causal, dropout } = this.#settings;
      const mixed = attend(heads[0]!, heads[1]!, heads[2]!, {
        causal,
        mask,
        dropoutRate: kwargs.training ? dropout : 0,
      });
      return tf.reshape(project(tf.transpose(mixed, [0, 2, 1, 3]), this.#toOutput), x.shape);
    });
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings };
  }

  /** Tells the inputs apart by their rank, and checks that they fit each other. */
  #roles<T>(inputs: T[], shapeOf: (input: T) => tf.Shape): { x: T; memory?: T; mask?: T } {
    const shapes = inputs.map(shapeOf);
    const ranks = shapes.map((shape) => shape.length).join('');
    const hasMemory = ranks.startsWith('33');
    const hasMask = ranks.endsWith('2');
    const agree = (a: tf.Shape, b: tf.Shape, axis: number): boolean =>
      a[axis] == null || b[axis] == null || a[axis] === b[axis];
    if (
      !/^33?2?$/.test(ranks) ||
      !shapes.every((shape) => agree(shape, shapes[0]!, 0)) ||
      (hasMask && !agree(shapes.at(-1)!, shapes.at(-2)!, 1))
    ) {
      throw new Error(
        `Layer ${this.name} takes x [batch, time, width], then optionally memory [batch, keys, width] and ` +
          `a mask [batch, keys], but got shapes ${JSON.stringify(shapes)}.`,
      );
    }
    if (hasMemory && this.#settings.causal) {
      throw new Error(`Layer ${this.name} is causal, so it takes no memory. For self-attention pass x once.`);
    }
    return { x: inputs[0]!, memory: hasMemory ? inputs[1] : undefined, mask: hasMask ? inputs.at(-1) : undefined };
  }

  #addProjection(name: string, from: number, to: number): Projection {
    return {
      kernel: this.addWeight(`${name}_kernel`, [from, to], 'float32', tf.initializers.glorotUniform({})),
      bias: this.#settings.useBias
        ? this.addWeight(`${name}_bias`, [to], 'float32', tf.initializers.zeros())
        : undefined,
    };
  }

  /** One product and one transpose give all of a projection's parts, each `[batch, heads, time, width / heads]`. */
  #heads(input: tf.Tensor, projection: Projection): tf.Tensor[] {
    const { numHeads } = this.#settings;
    const width = this.#toOutput.kernel.shape[0]!;
    if (input.shape[2] !== projection.kernel.shape[0]) {
      throw new Error(
        `Layer ${this.name} was built for width ${projection.kernel.shape[0]}, but got [${input.shape}].`,
      );
    }
    const shape = [...input.shape.slice(0, 2), projection.kernel.shape[1]! / width, numHeads, width / numHeads];
    return tf.unstack(tf.transpose(tf.reshape(project(input, projection), shape), [2, 0, 3, 1, 4]));
  }
}

function project(x: tf.Tensor, { kernel, bias }: Projection): tf.Tensor {
  const product = tf.matMul(tf.reshape(x, [x.shape[0]! * x.shape[1]!, kernel.shape[0]!]), kernel.read());
  return bias ? tf.add(product, bias.read()) : product;
}
