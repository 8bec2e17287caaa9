import * as tf from '@tensorflow/tfjs';
import { splitTensors } from '../compile/tensor-tree.ts';
import { toArrays, type ArraysOf } from './convert.ts';

/** A tf.data.Dataset as a source for an Engine or a DataLoader: its elements as plain arrays, with no tensor left over. */
export function fromDataset<Element extends tf.TensorContainer>(
  dataset: tf.data.Dataset<Element>,
): AsyncIterable<ArraysOf<Element>> & { length?: number } {
  return {
    ...(Number.isFinite(dataset.size) && { length: dataset.size }),
    async *[Symbol.asyncIterator]() {
      // Ids count up, and a tensor from before the pass is the caller's.
      const firstId = tf.tidy(() => tf.scalar(0).id);
      const iterator = await dataset.iterator();
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
        const element = toArrays<Element>(next.value);
        tf.dispose(splitTensors(next.value).tensors.filter(({ id, kept }) => id > firstId && !kept));
        yield element;
      }
    },
  };
}
