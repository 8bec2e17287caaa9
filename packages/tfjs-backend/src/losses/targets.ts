import * as tf from '@tensorflow/tfjs';
import { asFloat, reshaped, untaped } from '@x/tfjs-patches/internal';
import { checked } from './checked.ts';

/** Whether two shapes are equal, but for a last axis of size 1 on either. */
export function sameLayout(a: number[], b: number[]): boolean {
  return tf.util.arraysEqual(a, b) || tf.util.arraysEqual([...a, 1], b) || tf.util.arraysEqual(a, [...b, 1]);
}

/**
 * Gives the targets as floats in the predictions' shape, since broadcasting [n] against [n, 1] would compare every pair
 * of rows.
 */
export function alignedTargets(loss: string, predictions: tf.Tensor, targets: tf.Tensor): tf.Tensor {
  if (!sameLayout(predictions.shape, targets.shape)) {
    throw new Error(
      `${loss} needs one target for each prediction, but predictions have shape [${predictions.shape}] ` +
        `and targets [${targets.shape}]. Change the model's last layer or reshape the targets.`,
    );
  }
  return reshaped(asFloat(targets), predictions.shape);
}

/** Checks that the targets lie between 0 and 1. Their gradient is kept, since a model may have made them. */
export function probabilities(loss: string, targets: tf.Tensor): tf.Tensor {
  const message = `${loss} got a target outside 0 to 1. Use 0 and 1 as labels; divide a mask of 0 and 255 by 255`;
  return within(targets, 1, message);
}

/** Passes the values on with their gradient, and throws `message` unless all lie from 0 to `most`. */
export function within(values: tf.Tensor, most: number, message: string): tf.Tensor {
  const zero = untaped(() => tf.mul(tf.sum(checked(values, tf.clipByValue(values, 0, most), message)), 0));
  return tf.add(values, zero);
}

/** Checks that the labels are whole numbers below `classes`, and gives them as int32. */
export function classIndices(loss: string, labels: tf.Tensor, classes: number): tf.Tensor {
  const message =
    `${loss} got a label that is not a whole number from 0 to ${classes - 1}. ` +
    'Number the classes from 0, and give the model one output for each. ' +
    (['crossEntropy', 'dice'].includes(loss)
      ? `If a label such as -100 marks what does not count, say so, as in ${loss}({ ignoreIndex: -100 })`
      : 'To leave out a label such as -100, give it a sampleWeight of 0, or use crossEntropy with ignoreIndex');
  return untaped(() => {
    const values = asFloat(labels);
    const whole = labels.dtype === 'float32' ? tf.floor(values) : values;
    return tf.cast(checked(values, tf.clipByValue(whole, 0, classes - 1), message), 'int32');
  });
}
