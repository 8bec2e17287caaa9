import * as tf from '@tensorflow/tfjs';
import { stopGradient } from '@x/tfjs-backend';
import { engine } from '@x/tfjs-patches/internal';
import type { Adapter } from './adapter.ts';
import { withFactoredOps } from './factored-ops.ts';

type StandIns = readonly (readonly [weight: tf.Variable, whole: tf.Tensor])[];

/** Every use of a tensor goes through its `dataId`, so the model's code need not know. */
function standingIn<Result>(standIns: StandIns, run: () => Result): Result {
  for (const [weight, { dataId }] of standIns)
    Object.defineProperty(weight, 'dataId', { value: dataId, configurable: true });
  try {
    return run();
  } finally {
    for (const [weight] of standIns) Reflect.deleteProperty(weight, 'dataId');
  }
}

/** Tells the tape that a weight now comes from `whole`. It gives a handle on `whole` that lasts as long as the tape. */
function link(weight: tf.Variable, whole: tf.Tensor): tf.Tensor {
  const saved = engine().saveTensorsForBackwardMode([whole]);
  engine().state.activeTape!.push({
    kernelName: tf.Identity,
    inputs: { x: whole },
    outputs: [weight],
    saved,
    gradient: ([dy]) => ({ x: () => dy! }),
  });
  return saved[0]!;
}

/**
 * Runs a model's own code, in a `tidy`, with each adapted weight holding the sum of itself and its change. That is right
 * for any op. A compiled step never forms a sum that only products and look-ups use.
 */
export function withAdapters<Result>(adapters: readonly Adapter[], training: boolean, forward: () => Result): Result {
  if (adapters.some(({ weight }) => weight.trainable || Object.hasOwn(weight, 'dataId'))) {
    throw new Error(
      'A weight with a LoRA adapter must stay frozen, and can have only one. Call merge(), and go on with the plain model.',
    );
  }
  const tape = engine().isTapeOn() ? engine().state.activeTape! : undefined;
  const factors = new Map(
    adapters.map(({ weight, left, right, scale, dropout }) => [
      weight,
      { base: stopGradient(weight), a: left, b: right, scale, dropout: training ? dropout : 0 },
    ]),
  );
  const standIns: StandIns = adapters.map((adapter) => {
    const whole = tf.add(factors.get(adapter.weight)!.base, adapter.change());
    return [adapter.weight, tape ? link(adapter.weight, whole) : whole];
  });
  const start = tape?.length;
  const result = standingIn(standIns, () => withFactoredOps(factors, forward));
  // A user's gradient function may read a weight itself, later.
  for (const node of tape?.slice(start) ?? []) {
    const { kernelName, gradient } = node;
    if (kernelName === 'customGrad') node.gradient = (...args) => standingIn(standIns, () => gradient!(...args));
  }
  // A later use, by a regularizer or by the plain model, is of the weight itself. Its gradient ends here.
  for (const { weight } of adapters)
    tape?.push({ kernelName: tf.Identity, inputs: {}, outputs: [weight], saved: [], gradient: () => ({}) });
  return result;
}
