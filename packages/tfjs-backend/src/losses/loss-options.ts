import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';

/** Refuses a misspelt option, and a factory that was taken for the loss that it makes. */
export function requireKnownOptions(owner: string, options: object, known: readonly string[]): void {
  if (options instanceof tf.Tensor) {
    throw new TypeError(`${owner} takes options, not tensors. Call it first, as in ${owner}(), and use what it gives.`);
  }
  checkOptionNames(owner, options, known);
}
