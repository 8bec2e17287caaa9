import type * as tfjs from '@tensorflow/tfjs';
import { expect } from 'vitest';

/** Each throws on stock TensorFlow.js, and passes once the patch of its name is installed. */
export type Checks = Record<string, (tf: typeof tfjs) => unknown>;

export function near(actual, expected, digits = 4) {
  expect([actual.arraySync?.() ?? actual].flat(9)).toEqual(
    [expected.arraySync?.() ?? expected].flat(9).map((value) => expect.closeTo(value, digits)),
  );
}

export const slope = (tf, f, x) => tf.grad((each) => f(each).sum())(x instanceof tf.Tensor ? x : tf.tensor(x));

/** The names of the ops that `run` puts on the gradient tape. */
export function taped(tf, run) {
  let names;
  tf.grad((x) => {
    run();
    names = tf.engine().state.activeTape.map(({ kernelName }) => kernelName);
    return x.square();
  })(tf.scalar(1));
  return names;
}

export const sequence = (tf, ...layers) => tf.sequential({ layers });

export async function reloaded(tf, model, options = {}) {
  let artifacts;
  await model.save({ save: async (saved) => ((artifacts = saved), {}) }, options);
  return tf.loadLayersModel(tf.io.fromMemory(artifacts));
}
