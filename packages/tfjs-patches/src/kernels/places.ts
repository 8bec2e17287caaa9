import * as tf from '@tensorflow/tfjs';
import { reshaped } from '../base/shapes.ts';

/** Adds each row of a matrix into the row that `ids` names, of a new matrix with `count` rows. */
export function sumRows(rows: tf.Tensor, ids: tf.Tensor, count: number): tf.Tensor {
  return tf.unsortedSegmentSum(rows, reshaped(ids, [ids.size]) as tf.Tensor1D, count);
}

/** A tensor of this one's shape that holds each element's place, counted from `first`. */
export const places = (x: tf.Tensor, first = 0): tf.Tensor =>
  tf.reshape(tf.range(first, first + x.size, 1, 'int32'), x.shape);

/** The gradient of any op that copies elements, given for each copy the place that it came from. */
export function sumAtPlaces(dy: tf.Tensor, sources: tf.Tensor, size: number): tf.Tensor {
  return dy.size === 0 ? tf.zeros([size]) : sumRows(tf.reshape(dy, [dy.size, 1]), sources, size);
}
