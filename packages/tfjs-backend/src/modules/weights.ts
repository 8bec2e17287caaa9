import * as tf from '@tensorflow/tfjs';

const buffers = new WeakSet<tf.Variable>();
let isInitializing = true;
let zeros = new Float32Array();

/** A variable that is saved with its module and never trained, such as a running mean. */
export function buffer(value: tf.Tensor): tf.Variable {
  const variable = tf.variable(value, false);
  buffers.add(variable);
  return variable;
}

export const isBuffer = (variable: tf.Variable): boolean => buffers.has(variable);

/** Runs `build` with zeros for random initial weights, which saves time and memory if weights are loaded next. */
export function skipInit<Result>(build: () => Result): Result {
  const outer = isInitializing;
  isInitializing = false;
  try {
    return build();
  } finally {
    isInitializing = outer;
    zeros = new Float32Array();
  }
}

function checked(shape: number[]): number[] {
  if (shape.every((size) => Number.isSafeInteger(size) && size > 0)) return shape;
  throw new RangeError(`A module's sizes must be whole numbers above 0, not [${shape.join(', ')}].`);
}

export function filled(shape: number[], value: number): tf.Variable {
  return tf.tidy(() => tf.variable(value === 0 ? tf.zeros(checked(shape)) : tf.fill(checked(shape), value)));
}

function drawn(shape: number[], draw: () => tf.Tensor): tf.Variable {
  checked(shape);
  if (isInitializing) return tf.tidy(() => tf.variable(draw()));
  // Tensors never change, so all uninitialized weights share one array of zeros, which takes no memory until touched.
  const size = tf.util.sizeFromShape(shape);
  if (zeros.length < size) zeros = new Float32Array(size);
  return tf.tidy(() => tf.variable(tf.tensor(zeros.subarray(0, size), shape, 'float32')));
}

/** A table of standard normal values, with zeros in the row `emptyRow`. */
export function normal(shape: [number, number], emptyRow = -1): tf.Variable {
  return drawn(shape, () => {
    const isDrawn = tf.notEqual(tf.range(0, shape[0], 1, 'int32'), tf.scalar(emptyRow, 'int32'));
    return tf.mul(tf.initializers.randomNormal({ stddev: 1 }).apply(shape), tf.expandDims(isDrawn, 1));
  });
}

/** Makes a variable with PyTorch's default initialization: uniform within ±1 / √fanIn. */
export function uniform(shape: number[], fanIn: number): tf.Variable {
  const bound = fanIn ** -0.5;
  return drawn(shape, () => tf.initializers.randomUniform({ minval: -bound, maxval: bound }).apply(shape));
}
