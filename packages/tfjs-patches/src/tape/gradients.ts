import * as tf from '@tensorflow/tfjs';
import { backpropagate } from './backpropagate.ts';
import { engine } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';

/** What a program has taken gradients for by itself, as with `tf.variableGrads` or an optimizer's `minimize`. */
export const differentiatedByHand = new WeakSet<tf.Tensor>();

/** Takes the place of the engine's method behind `tf.grad` and its kin. It frees the tape on a throw as well. */
export function gradients<Y extends tf.Tensor>(
  f: () => Y,
  xs: tf.Tensor[],
  dy?: Y | null,
  allowNoGradients = false,
): { value: Y; grads: tf.Tensor[] } {
  if (dy && dy.dtype !== 'float32') throw new Error(`dy must be float32, but is ${dy.dtype}.`);
  for (const x of xs) differentiatedByHand.add(x);
  return tf.tidy(() => {
    const { result, gradients: each } = gradientsOfEach(
      () => hooks.forward(f),
      (value) => [value],
      xs,
      dy,
    );
    if (allowNoGradients || each[0]!.some(Boolean)) return { value: result, grads: each[0] as tf.Tensor[] };
    throw new Error(
      'Cannot compute gradient of y=f(x) with respect to x: y was not computed from x. ' +
        'Run every op that leads from x to y inside f.',
    );
  });
}

/** Runs `f` once, and a backward pass from each of the tensors that `pick` takes from its result. */
export function gradientsOfEach<Result>(
  f: () => Result,
  pick: (result: Result) => tf.Tensor[],
  xs: tf.Tensor[],
  dy?: tf.Tensor | null,
): { result: Result; gradients: (tf.Tensor | undefined)[][] } {
  if (xs.length === 0) throw new Error('A gradient needs at least one tensor to differentiate with respect to.');
  const { state } = engine();
  const outerTape = state.gradientDepth > 0 ? state.activeTape : null;
  const tape = (state.activeTape = outerTape ?? []);
  const start = tape.length;
  const tidy = tf.tidy as <Kept>(run: () => Kept) => Kept;

  function record(): Result {
    state.gradientDepth++;
    try {
      return tidy(f);
    } finally {
      state.gradientDepth--;
    }
  }

  function backwardFrom(value: tf.Tensor): (tf.Tensor | undefined)[] {
    if (!(value instanceof tf.Tensor)) throw new Error('The function to differentiate must return a tensor.');
    if (dy) tf.util.assertShapesMatch(value.shape, dy.shape, 'dy must have the shape that the function returns.');
    return hooks.backward(tape.slice(start), [value, ...xs, ...(dy ? [dy] : [])], (nodes) =>
      backpropagate(nodes, xs, value, dy ?? tf.ones(value.shape)),
    );
  }

  try {
    return tidy(() => {
      const result = record();
      return { result, gradients: pick(result).map(backwardFrom) };
    });
  } finally {
    if (!outerTape) {
      for (const node of tape) for (const saved of node.saved) saved?.dispose();
      state.activeTape = null;
    }
  }
}
