import * as tf from '@tensorflow/tfjs';
import { liveSeed } from '../compile/tracing/hints.ts';
import { isNative } from '../native/binding.ts';
import { nativeOp } from '../native/native-op.ts';
import { nextSeed } from './stream.ts';

const { randomUniform, randomNormal, truncatedNormal } = tf;

const DISTRIBUTIONS = {
  uniform: {
    op: 'StatelessRandomUniform',
    inJavaScript: (shape: number[], seed: number) => randomUniform(shape, 0, 1, 'float32', seed),
  },
  normal: {
    op: 'StatelessRandomNormal',
    inJavaScript: (shape: number[], seed: number) => randomNormal(shape, 0, 1, 'float32', seed),
  },
  truncatedNormal: {
    op: 'StatelessTruncatedNormal',
    inJavaScript: (shape: number[], seed: number) => truncatedNormal(shape, 0, 1, 'float32', seed),
  },
};

/** The next seed as one number for tfjs's own generators, which take 0 to mean no seed. */
export function nextNumericSeed(salt?: number): number {
  const [low, high] = nextSeed(salt);
  return 1 + low + (high >>> 10) * 2 ** 31;
}

/** The next draw of the run from a standard distribution. */
export function draw(distribution: keyof typeof DISTRIBUTIONS, shape: number[], salt?: number): tf.Tensor {
  const { op, inJavaScript } = DISTRIBUTIONS[distribution];
  if (!shape.every((size) => Number.isInteger(size) && size >= 0)) {
    throw new RangeError(`A random tensor's shape must be whole numbers, not [${shape}].`);
  }
  if (!isNative()) return inJavaScript(shape, nextNumericSeed(salt));
  const attributes = { dtype: { type: 'float32' }, T: { type: 'int32' }, Tseed: { type: 'int32' } } as const;
  return tf.tidy(() => nativeOp(op, [tf.tensor1d(shape, 'int32'), liveSeed(() => nextSeed(salt))], attributes)[0]!);
}
