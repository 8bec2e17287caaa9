import * as tf from '@tensorflow/tfjs';
import { backpropagate } from './backpropagate.ts';
import { engine } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';

/** Takes the place of the engine's method behind `tf.grad` and its kin. It frees the tape on a throw as well. */
export function gradients<Y extends tf.Tensor>(
  f: () => Y,
  xs: tf.Tensor[],
  dy?: Y | null,
  allowNoGradients = false,
): { value: Y; grads: tf.Tensor[] } {
  if (xs.length === 0) throw new Error('A gradient needs at least one tensor to differentiate with respect to.');
  if (dy && dy.dtype !== 'float32') throw new Error(`dy must be float32, but is ${dy.dtype}.`);

  const { state } = engine();
  const outerTape = state.gradientDepth > 0 ? state.activeTape : null;
  const tape = (state.activeTape = outerTape ?? []);
  const start = tape.length;

  function record(): Y {
    state.gradientDepth++;
    try {
      return tf.tidy(f);
    } finally {
      state.gradientDepth--;
    }
  }

  try {
    return tf.tidy(() => {
      const value = record();
      if (!(value instanceof tf.Tensor)) throw new Error('The function to differentiate must return a tensor.');
      if (dy) tf.util.assertShapesMatch(value.shape, dy.shape, 'dy must have the shape that the function returns.');
      const grads = hooks.backward(tape.slice(start), [value, ...xs, ...(dy ? [dy] : [])], (nodes) =>
        backpropagate(nodes, xs, value, dy ?? tf.ones(value.shape)),
      );
      if (!allowNoGradients && !grads.some(Boolean)) {
        throw new Error(
          'Cannot compute gradient of y=f(x) with respect to x: y was not computed from x. ' +
            'Run every op that leads from x to y inside f.',
        );
      }
      return { value, grads: grads as tf.Tensor[] };
    });
  } finally {
    if (!outerTape) {
      for (const node of tape) for (const saved of node.saved) saved?.dispose();
      state.activeTape = null;
    }
  }
}
