const STEP = 1 / 128;
const DIRECTIONS = 2;

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const norm = (values) => Math.sqrt(dot(values, values));

/**
 * Compares the gradient of f, under random output weights, with finite differences along random directions,
 * one input at a time. Returns a description of the first disagreement.
 */
export function disagreement(tf, draw, f, inputs) {
  const tensors = inputs.map(({ values, shape }) => tf.tensor(values, shape));
  const y = f(...tensors);
  const weights = draw.real(y.shape).values;
  const gradients = tf.grads((...xs) => f(...xs))(tensors, tf.tensor(weights, y.shape));
  const roundingError = 1e-4 * norm(y.dataSync());

  for (const [i, { values, shape }] of inputs.entries()) {
    const gradient = gradients[i].dataSync();
    for (let trial = 0; trial < DIRECTIONS; trial++) {
      const direction = draw.real(shape, -1, 1).values;
      const at = (steps) => {
        const moved = values.map((value, j) => value + steps * STEP * direction[j]);
        return dot(weights, f(...tensors.with(i, tf.tensor(moved, shape))).dataSync());
      };
      const expected = (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * STEP);
      const actual = dot(gradient, direction);
      if (!(Math.abs(actual - expected) <= 2e-3 * norm(gradient) + roundingError + 1e-4)) {
        return `input ${i}: the gradient gives ${actual}, finite differences ${expected}`;
      }
    }
  }
  return undefined;
}

/**
 * The gradients of f as a function of its inputs and of the output weights, which come last.
 * Differentiating it checks second derivatives, and the gradients of the ops that gradients use.
 */
export function gradientsOf(tf, f) {
  return (...args) => {
    const gradients = tf.grads((...xs) => f(...xs))(args.slice(0, -1), args.at(-1));
    // A gradient may be independent of an input, which tf.grads refuses.
    const anchor = tf.addN(args.map((x) => x.sum().mul(0)));
    return tf.concat(gradients.map((gradient) => gradient.flatten())).add(anchor);
  };
}
