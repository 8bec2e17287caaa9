import type * as tf from '@tensorflow/tfjs';
import type { Module } from '@x/tfjs-backend';

/** What sits on top of a model's body. With `'none'` the model gives its last hidden state. */
export type HeadKind =
  'none' | 'causal-lm' | 'masked-lm' | 'sequence-classification' | 'token-classification' | 'image-classification';

/** The keys and values of earlier tokens, for a decoder that goes on from them. */
export interface Cache {
  /** `[batch or 1, time]`: where among all keys each new token stands. */
  slots: tf.Tensor;
  /** How many keys `extend` gives. */
  length: number;
  /** Adds the new tokens' `[batch, heads, time, width]` to those of a layer, and gives them all. */
  extend(layer: number, key: tf.Tensor, value: tf.Tensor): [key: tf.Tensor, value: tf.Tensor];
}

export interface TextInputs {
  input_ids: tf.Tensor;
  attention_mask?: tf.Tensor;
  token_type_ids?: tf.Tensor;
  /** Only decoders take these two. */
  position_ids?: tf.Tensor;
  cache?: Cache;
}

export interface PictureInputs {
  pixel_values: tf.Tensor;
}

export type Inputs = TextInputs & PictureInputs;

/** Gives the last hidden state. */
export interface Body extends Module {
  forward(x: Inputs): tf.Tensor;
}

/** A body that can go on from a cache. */
export interface Decoder extends Body {
  readonly cacheShape: { layers: number; heads: number; width: number };
  /** The most tokens that it has positions for. */
  readonly maxLength: number;
}

/** Gives the logits. */
export interface Head extends Module {
  forward(hidden: tf.Tensor, x: Inputs): tf.Tensor;
}

/** All that is particular to one `model_type`. */
export interface Architecture<Config = never, Own extends Body = Body> {
  /** What its classes in transformers start with, and those that are named otherwise. */
  name: string;
  classNames?: Partial<Record<HeadKind, string>>;
  /** What the body's weights start with in a model that has a head. */
  prefix: string;
  takes: 'text' | 'pictures';
  /** The settings that it reads from `config.json`, with the values that transformers gives those that are left out. */
  defaults: Config;
  /** Settings that change the arithmetic, each with the only value that is supported. */
  fixed?: Record<string, unknown>;
  /** The matrices that LoRA adapts by default. */
  lora: RegExp;
  /** Tensors of published files that the model has no use for. */
  unused?: RegExp;
  /** What transformers 5 calls modules in memory, and so in adapters, where that is not what the files call them. */
  moduleNames?: [inFile: string, inMemory: string][];
  body(config: Config, parts: { hasPooler: boolean; head: HeadKind }): Own;
  heads: Partial<Record<HeadKind, (config: Config, body: Own, labels: number) => Head>>;
}

/** Checks that an architecture's parts fit each other, and forgets their types. */
export const architecture = <Config, Own extends Body>(parts: Architecture<Config, Own>): Architecture =>
  parts as unknown as Architecture;
