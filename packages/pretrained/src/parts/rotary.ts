// Rotary position embeddings: "RoFormer", Su et al. Each pair of a head's features turns by an angle that grows with the position.
import * as tf from '@tensorflow/tfjs';
import { repeat } from './sequence.ts';

/** `rope_parameters` or, before transformers 5, `rope_theta` and `rope_scaling`. */
export interface Rope {
  rope_theta: number;
  rope_type?: string;
  type?: string;
  factor?: number | null;
  original_max_position_embeddings: number;
  partial_rotary_factor?: number | null;
  low_freq_factor?: number;
  high_freq_factor?: number;
  attention_factor?: number | null;
  beta_fast?: number | null;
  beta_slow?: number | null;
  mscale?: number | null;
  mscale_all_dim?: number | null;
  truncate?: boolean;
}

export type LayerType = 'full_attention' | 'sliding_attention';

const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);
const slowedBy = (factor: number, share: number): number => 1 / (1 - share + share / factor);

/** What each way to stretch the context divides a pair's frequency by. */
const SCALINGS: Record<string, (rope: Rope, frequency: number, pair: number, width: number) => number> = {
  default: () => 1,
  linear: ({ factor }) => factor!,
  llama3({ factor, low_freq_factor: low, high_freq_factor: high, original_max_position_embeddings }, frequency) {
    const turns = (original_max_position_embeddings * frequency) / (2 * Math.PI);
    return slowedBy(factor!, 1 - clamp((turns - low!) / (high! - low!)));
  },
  yarn(rope, _, pair, width) {
    const pairWith = (turns: number): number =>
      (width * Math.log(rope.original_max_position_embeddings / (turns * 2 * Math.PI))) /
      (2 * Math.log(rope.rope_theta));
    const [fast, slow] = [pairWith(rope.beta_fast || 32), pairWith(rope.beta_slow || 1)];
    const low = Math.max(rope.truncate === false ? fast : Math.floor(fast), 0);
    const high = Math.min(rope.truncate === false ? slow : Math.ceil(slow), width - 1);
    return slowedBy(rope.factor ?? NaN, clamp((pair - low) / (high - low || 0.001)));
  },
};

function yarnGain({ factor, attention_factor, mscale, mscale_all_dim }: Rope): number {
  const gain = (weight: number): number => (factor! <= 1 ? 1 : 0.1 * weight * Math.log(factor!) + 1);
  return attention_factor ?? (mscale && mscale_all_dim ? gain(mscale) / gain(mscale_all_dim) : gain(1));
}

/** Turns `[batch, heads, time, width]`. */
export type Rotate = (x: tf.Tensor) => tf.Tensor;

export class Rotary {
  readonly type: string;
  /** What each pair's frequency is divided by. */
  readonly divisors: number[];
  /** What the turned features are multiplied by. */
  readonly gain: number;
  readonly #frequencies: number[];

  constructor(rope: Rope, width: number) {
    const type = rope.rope_type ?? rope.type ?? 'default';
    if (!Object.hasOwn(SCALINGS, type))
      throw new Error(`The rope scaling "${type}" is not supported. These are: ${Object.keys(SCALINGS).join(', ')}.`);
    if ((rope.partial_rotary_factor ?? 1) !== 1 || width % 2 !== 0)
      throw new Error('A partial_rotary_factor other than 1, or an odd head_dim, is not supported.');
    const plain = repeat(width / 2, (pair) => rope.rope_theta ** ((-2 * pair) / width));
    this.type = type;
    this.divisors = plain.map((frequency, pair) => SCALINGS[type]!(rope, frequency, pair, width));
    this.gain = type === 'yarn' ? yarnGain(rope) : 1;
    this.#frequencies = plain.map((frequency, pair) => frequency / this.divisors[pair]!);
    if (!this.#frequencies.every(Number.isFinite))
      throw new Error(`The rope scaling "${type}" lacks one of its settings: ${JSON.stringify(rope)}.`);
  }

  /** `positions` is `[batch or 1, time]`. */
  at(positions: tf.Tensor): Rotate {
    const steps = tf.reshape(tf.cast(positions, 'float32'), [positions.shape[0]!, 1, positions.shape[1]!, 1]);
    const angles = tf.mul(steps, tf.tensor1d(this.#frequencies));
    const [cos, sin] = [tf.cos(angles), tf.sin(angles)].map((x) => (this.gain === 1 ? x : tf.mul(x, this.gain)));
    return (x) => {
      const [a, b] = tf.split(x, 2, 3) as [tf.Tensor, tf.Tensor];
      return tf.concat([tf.sub(tf.mul(a, cos!), tf.mul(b, sin!)), tf.add(tf.mul(b, cos!), tf.mul(a, sin!))], 3);
    };
  }
}

export const ROPE_DEFAULTS = {
  rope_parameters: null as Partial<Rope & Record<LayerType, Partial<Rope>>> | null,
  rope_scaling: null as Partial<Rope> | null,
  partial_rotary_factor: null as number | null,
};

/** The rope of one type of layer, from either form of the config. */
export function ropeOf(
  config: typeof ROPE_DEFAULTS & { max_position_embeddings: number },
  rope_theta: number,
  layerType?: LayerType,
  isScaled = true,
): Rope {
  const { rope_parameters, rope_scaling, partial_rotary_factor, max_position_embeddings } = config;
  const own = layerType ? rope_parameters?.[layerType] : rope_scaling ? null : rope_parameters;
  const general = { rope_theta, partial_rotary_factor, original_max_position_embeddings: max_position_embeddings };
  return { ...general, ...own, ...(isScaled && rope_scaling) };
}

/** The config's `layer_types`, or those that `isSliding` gives. */
export function layerTypesOf(
  { layer_types, num_hidden_layers }: { layer_types: LayerType[] | null; num_hidden_layers: number },
  isSliding: (index: number) => boolean,
): LayerType[] {
  return repeat(num_hidden_layers, (index) => {
    const type = layer_types ? layer_types[index] : isSliding(index) ? 'sliding_attention' : 'full_attention';
    if (type === 'full_attention' || type === 'sliding_attention') return type;
    throw new Error(`The layer type ${type} of layer ${index} is not supported.`);
  });
}
