import * as tf from '@tensorflow/tfjs';
import { applyToCollection } from '@x/collections';

/** Marks the place in a nested value from which `splitTensors` took a tensor. */
class Slot {
  readonly position: number;
  constructor(position: number) {
    this.position = position;
  }
}

export const tensorMatcher = { is: (value: unknown): value is tf.Tensor => value instanceof tf.Tensor };

/** Takes the tensors out of nested arrays, objects and Maps. `frame` is the nested value that is left without them. */
export function splitTensors(tree: unknown): { tensors: tf.Tensor[]; frame: unknown } {
  const tensors: tf.Tensor[] = [];
  const frame = applyToCollection(tree, tensorMatcher, (tensor) => new Slot(tensors.push(tensor) - 1));
  return { tensors, frame };
}

/** Puts tensors back where `splitTensors` took them out. */
export function joinTensors(frame: unknown, tensors: tf.Tensor[]): unknown {
  return applyToCollection(frame, Slot, ({ position }) => tensors[position]);
}
