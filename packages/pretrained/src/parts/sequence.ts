// What all transformers do with a sequence: its positions, its heads, and which tokens see which.
import * as tf from '@tensorflow/tfjs';
import type { AttentionOptions } from '@x/tfjs-backend';
import type { TextInputs } from './architecture.ts';

/** `[1, length]`. */
export const indices = (length: number): tf.Tensor => tf.expandDims(tf.range(0, length, 1, 'int32'), 0);

/** `[batch or 1, time]`. */
export const positionsOf = (x: TextInputs): tf.Tensor => x.position_ids ?? indices(x.input_ids.shape[1]!);

export function checkLength({ input_ids, cache }: TextInputs, limit: number): void {
  if (cache || input_ids.shape[1]! <= limit) return;
  throw new RangeError(
    `The model has positions for ${limit} tokens, but got ${input_ids.shape[1]}. Give the tokenizer that maxLength.`,
  );
}

export function headWidth(width: number, heads: number): number {
  if (width % heads === 0) return width / heads;
  throw new RangeError(`A width of ${width} cannot be shared among ${heads} attention heads.`);
}

/** From `[batch, time, heads · width]` to `[batch, heads, time, width]`. */
export function splitHeads(x: tf.Tensor, heads: number): tf.Tensor {
  const [batch, time, width] = x.shape as [number, number, number];
  return tf.transpose(tf.reshape(x, [batch, time, heads, width / heads]), [0, 2, 1, 3]);
}

export function joinHeads(x: tf.Tensor): tf.Tensor {
  const [batch, heads, time, width] = x.shape as [number, number, number, number];
  return tf.reshape(tf.transpose(x, [0, 2, 1, 3]), [batch, time, heads * width]);
}

/** `[batch, 1, width]`. Under a head that reads only this token, the last layer computes no other. */
export const onlyFirst = (hidden: tf.Tensor): tf.Tensor => tf.slice(hidden, [0, 0], [-1, 1]);

export const firstToken = (hidden: tf.Tensor): tf.Tensor => tf.squeeze(onlyFirst(hidden), [1]);

/** Each row's token at a place of its own. */
export const tokenAt = (hidden: tf.Tensor, places: tf.Tensor): tf.Tensor => tf.gather(hidden, places, 1, 1);

/** The place of each row's last token that is not padding. */
export function lastPlace(isReal: tf.Tensor): tf.Tensor {
  return tf.argMax(tf.mul(tf.cast(isReal, 'int32'), indices(isReal.shape[1]!)), 1);
}

export function meanOfTokens(hidden: tf.Tensor, mask: tf.Tensor | undefined): tf.Tensor {
  if (!mask) return tf.mean(hidden, 1);
  const weights = tf.expandDims(tf.cast(mask, 'float32'), -1);
  return tf.div(tf.sum(tf.mul(hidden, weights), 1), tf.maximum(tf.sum(weights, 1), 1e-9));
}

export type Visibility = Pick<AttentionOptions, 'causal' | 'mask'>;

/** Which keys each query sees: no padding, if `causal` no later ones, and only those nearer than `window`. */
export function visibility(x: TextInputs, causal: boolean, window?: number | null): Visibility {
  const { input_ids, attention_mask, cache } = x;
  if (!cache && !window) return { causal, mask: attention_mask };
  const time = input_ids.shape[1]!;
  const [queries, keys] = [cache?.slots ?? indices(time), indices(cache?.length ?? time)];
  const distance = tf.sub(tf.expandDims(queries, 2), tf.expandDims(keys, 1));
  const conditions = [
    causal && tf.greaterEqual(distance, tf.scalar(0, 'int32')),
    window && tf.less(tf.abs(distance), tf.scalar(window, 'int32')),
    attention_mask && tf.expandDims(tf.cast(attention_mask, 'bool'), 1),
  ].filter((condition) => condition instanceof tf.Tensor);
  return { causal: causal && !cache, mask: conditions.reduce((a, b) => tf.logicalAnd(a, b)) };
}

/** Passes `hidden` through the layers, and frees what each makes. A cache may hold on to that, and then nothing is freed. */
export function through<Layer>(
  layers: readonly Layer[],
  hidden: tf.Tensor,
  run: (layer: Layer, hidden: tf.Tensor, index: number) => tf.Tensor,
  cache?: object,
): tf.Tensor {
  return layers.reduce(
    (x, layer, index) => (cache ? run(layer, x, index) : tf.tidy(() => run(layer, x, index))),
    hidden,
  );
}

export const repeat = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
