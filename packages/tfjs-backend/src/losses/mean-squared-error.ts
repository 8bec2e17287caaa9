import * as tf from '@tensorflow/tfjs';
import type { Loss } from './loss.ts';
import { alignedTargets } from './targets.ts';

/** The squared error, averaged over all elements. Targets `[n]` go with predictions `[n, 1]`; nothing is broadcast. */
export function meanSquaredError(): Loss {
  return (predictions, targets) =>
    tf.tidy(() => tf.mean(tf.square(tf.sub(predictions, alignedTargets('meanSquaredError', predictions, targets)))));
}
