import type * as tf from '@tensorflow/tfjs';
import { engine, hasStockGradient, type Hooks } from '@x/tfjs-patches/internal';
import { recording } from '../recording/recording.ts';
import { unfold } from './region-tape.ts';
import { skippable } from './region.ts';

/**
 * Skips a backward pass over the same tape as in an earlier call, unless a gradient on that tape is the user's own
 * code.
 */
export const backward: Hooks['backward'] = (tape, ends, run) => {
  const call = recording();
  if (!call) return run(tape);
  const runInFull = (): (tf.Tensor | undefined)[] => run(unfold(tape));
  if (engine().isTapeOn() || call.fallbackReason || !tape.every(({ kernelName }) => hasStockGradient(kernelName)))
    return runInFull();

  // Tensors have new ids on each call, so the cache key numbers them in their order of appearance.
  const key: unknown[] = [];
  const numbers = new Map<number, number>();
  function name(tensor: tf.Tensor | undefined): void {
    if (tensor && !numbers.has(tensor.id)) numbers.set(tensor.id, numbers.size);
    key.push(tensor && numbers.get(tensor.id));
    if (tensor && 'assign' in tensor) key.push(tensor);
  }
  for (const entry of tape) {
    key.push(entry.kernelName, entry.attrs);
    for (const input in entry.inputs) name(entry.inputs[input]);
    for (const output of entry.outputs) {
      name(output);
      key.push(output && call.traced(output));
    }
  }
  for (const end of ends) {
    name(end);
    if (!('assign' in end)) key.push(call.traced(end));
  }
  return skippable(key, [], runInFull);
};
