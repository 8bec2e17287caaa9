import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { alignedMask, asFloat, reshaped } from '@x/tfjs-patches/internal';
import { alignedWeights } from './sample-weights.ts';

/** Gives the sample weights with 0 wherever the predictions' mask says that there is padding. */
export function weightsWithoutPadding(
  predictions: unknown,
  sampleWeight: tf.Tensor | undefined,
): tf.Tensor | undefined {
  const mask = predictions instanceof tf.Tensor && maskOf(predictions);
  if (!mask || !sampleWeight) return mask ? asFloat(mask) : sampleWeight;
  const product = tf.mul(alignedWeights(sampleWeight, predictions.shape), asFloat(alignedMask(mask, predictions.rank)));
  return reshaped(product, product.shape.slice(0, Math.max(mask.rank, sampleWeight.rank)));
}
