import * as tf from '@tensorflow/tfjs';
import { engine, hasStockGradient } from '@x/tfjs-patches';
import { recording } from '../compile/recording/recording.ts';
import { skippable } from '../compile/skipping/shortcut.ts';
import { joinTensors, splitTensors } from '../compile/tensor-tree.ts';

/**
 * Skips a train step that has none of the user's code in it as a whole. Skipping its parts one by one, around a gradient
 * tape, takes longer than a small model's graph does.
 */
export class WholeStep {
  /** Those that have been on the step's tape. The user may register another gradient for one at any time. */
  readonly #kernels = new Set<string>();
  /** The result without its tensors, by the recorded value of the first. */
  readonly #frames = new WeakMap<object, unknown>();

  /** What `body` does must follow from `key` and the batch's tensors, and the form of its result from what it does. */
  run<Result>(key: unknown[], batch: unknown, body: (batch: unknown) => Result): Result {
    const [call, kernels] = [recording(), [...this.#kernels]];
    const { tensors, frame } = splitTensors(batch);
    if (!call || !kernels.every(hasStockGradient) || tensors.some(({ dtype }) => dtype === 'string'))
      return body(batch);
    const outputs = skippable([this, key, kernels.map(tf.getGradient)], tensors, (own) => {
      const result = splitTensors(body(joinTensors(frame, own)));
      this.#frames.set(call.traced(result.tensors[0]!), result.frame);
      return result.tensors;
    });
    return joinTensors(this.#frames.get(call.traced(outputs[0]!)), outputs) as Result;
  }

  /** Call it at the end of the forward pass. */
  noteTape(): void {
    if (recording()?.isInShortcut)
      for (const { kernelName } of engine().state.activeTape!) this.#kernels.add(kernelName);
  }
}
