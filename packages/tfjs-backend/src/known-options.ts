import * as tf from '@tensorflow/tfjs';

/** Refuses a misspelt option, with which a model would train in another way than was meant. */
export function requireKnownOptions(owner: string, options: object, known: readonly string[]): void {
  if (options instanceof tf.Tensor) {
    throw new TypeError(`${owner} takes options, not tensors. Call it first, as in ${owner}(), and use what it gives.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`${owner} has no option "${unknown}". Its options are ${known.join(', ')}.`);
}
