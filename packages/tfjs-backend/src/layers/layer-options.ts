import type * as tf from '@tensorflow/tfjs';

/** What every layer takes: `name`, `inputShape`, `trainable` and so on. */
export type LayerOptions = NonNullable<ConstructorParameters<typeof tf.layers.Layer>[0]>;

export function requireCount(layer: string, option: string, value: number): number {
  if (Number.isInteger(value) && value > 0) return value;
  throw new RangeError(`${layer}: ${option} must be a whole number above 0, not ${value}.`);
}

export function requireEpsilon(layer: string, epsilon: number): number {
  if (Number.isFinite(epsilon) && epsilon >= 0) return epsilon;
  throw new RangeError(`${layer}: epsilon must be finite and not negative, not ${epsilon}.`);
}
