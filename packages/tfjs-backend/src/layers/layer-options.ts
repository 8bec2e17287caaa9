import type * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { parsed, SHARED_OPTIONS } from '@x/tfjs-patches/internal';

/** What every layer takes: `name`, `inputShape`, `trainable` and so on. */
export type LayerOptions = NonNullable<ConstructorParameters<typeof tf.layers.Layer>[0]> &
  Pick<Parameters<typeof tf.layers.dense>[0], 'activityRegularizer'>;

/**
 * Applies the options that tfjs's base class ignores. Unknown options are refused only if `isExact`, which is false for
 * a subclass, since it may have options of its own.
 */
export function takeLayerOptions(layer: tf.layers.Layer, isExact: boolean, options: LayerOptions, own: string[]): void {
  // tfjs adds the option `customObjects` when it loads a model, so that one must not be refused.
  const { customObjects: _, ...given } = options as Record<string, unknown>;
  if (isExact) checkOptionNames(layer.getClassName(), given, [...own, ...SHARED_OPTIONS, 'activityRegularizer']);
  const { activityRegularizer } = options;
  if (activityRegularizer) Object.assign(layer, { activityRegularizer: parsed('Regularizer', activityRegularizer) });
}

export function requireRate(layer: string, option: string, value: number): number {
  if (value >= 0 && value < 1) return value;
  throw new RangeError(`${layer}: ${option} must be at least 0 and below 1, not ${value}.`);
}

export function requireCount(layer: string, option: string, value: number): number {
  if (Number.isInteger(value) && value > 0) return value;
  throw new RangeError(`${layer}: ${option} must be a whole number above 0, not ${value}.`);
}

export function requireEpsilon(layer: string, epsilon: number): number {
  if (Number.isFinite(epsilon) && epsilon >= 0) return epsilon;
  throw new RangeError(`${layer}: epsilon must be finite and not negative, not ${epsilon}.`);
}
