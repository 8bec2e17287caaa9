import * as tf from '@tensorflow/tfjs';
import { splitTensors } from '../compile/tensor-tree.ts';
import { toArrays, type ArraysOf } from './convert.ts';

/**
 * Turns a tf.data.Dataset into a source for an Engine or a DataLoader. It gives plain arrays, and frees the tensors.
 */
export function fromDataset<Element extends tf.TensorContainer>(
  dataset: tf.data.Dataset<Element>,
): AsyncIterable<ArraysOf<Element>> & { length?: number } {
  return {
    ...(Number.isFinite(dataset.size) && { length: dataset.size }),
    async *[Symbol.asyncIterator]() {
      // Tensor ids count up, so a tensor with a lower id than this was made before the pass and is the caller's to
      // free.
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
