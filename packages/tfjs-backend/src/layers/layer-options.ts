import type * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';

/** What every layer takes: `name`, `inputShape`, `trainable` and so on. */
export type LayerOptions = NonNullable<ConstructorParameters<typeof tf.layers.Layer>[0]>;

const SHARED = ['name', 'trainable', 'inputShape', 'batchInputShape', 'batchSize', 'dtype', 'inputDType', 'weights'];

export function requireLayerOptions(layer: string, options: object, own: string[]): void {
  // tfjs adds `customObjects` when it loads a model.
  const { customObjects: _, ...given } = options as Record<string, unknown>;
  checkOptionNames(layer, given, [...own, ...SHARED]);
}

export function requireCount(layer: string, option: string, value: number): number {
  if (Number.isInteger(value) && value > 0) return value;
  throw new RangeError(`${layer}: ${option} must be a whole number above 0, not ${value}.`);
}

export function requireEpsilon(layer: string, epsilon: number): number {
  if (Number.isFinite(epsilon) && epsilon >= 0) return epsilon;
  throw new RangeError(`${layer}: epsilon must be finite and not negative, not ${epsilon}.`);
}
