import * as tf from '@tensorflow/tfjs';
import { liveSeed } from '../compile/tracing/hints.ts';
import { isNative } from '../native/binding.ts';
import { nativeOp } from '../native/native-op.ts';
import { draw, nextNumericSeed } from './draw.ts';
import { dropout } from './dropout.ts';
import { nextSeed } from './stream.ts';

const stock = { ...tf };
type Dtype = 'float32' | 'int32';

/** tfjs takes 0 to mean no seed. */
function fixed<Seed>(seed: Seed): Seed | number {
  return seed === 0 ? Number.MIN_VALUE : seed;
}

function scaled(standard: tf.Tensor, scale: number, shift: number): tf.Tensor {
  const spread = scale === 1 ? standard : tf.mul(standard, scale);
  return shift === 0 ? spread : tf.add(spread, shift);
}

function gaussian(distribution: 'normal' | 'truncatedNormal', stockOp: typeof tf.truncatedNormal) {
  return (shape: number[], mean = 0, stdDev = 1, dtype?: Dtype, seed?: number): tf.Tensor => {
    if (seed != null) return stockOp(shape, mean, stdDev, dtype, fixed(seed));
    return tf.tidy(() => {
      const values = scaled(draw(distribution, shape), stdDev, mean);
      return dtype === 'int32' ? tf.cast(tf.round(values), dtype) : values;
    });
  };
}

function randomUniform(
  shape: number[],
  min = 0,
  max = 1,
  dtype: tf.DataType = 'float32',
  seed?: number | string,
): tf.Tensor {
  if (seed != null) return stock.randomUniform(shape, min, max, dtype, seed);
  return tf.tidy(() => {
    const values = scaled(draw('uniform', shape), max - min, min);
    // Rounding can carry a value up to the bound, which is excluded.
    return dtype === 'float32' ? values : tf.cast(tf.minimum(tf.floor(values), Math.ceil(max) - 1), dtype);
  });
}

function multinomial(logits: tf.Tensor1D | tf.Tensor2D, samples: number, seed?: number, normalized = false): tf.Tensor {
  if (seed != null || !isNative())
    return stock.multinomial(logits, samples, fixed(seed) ?? nextNumericSeed(), normalized);
  return tf.tidy(() => {
    const scores = normalized ? tf.log(logits) : logits instanceof tf.Tensor ? logits : tf.tensor(logits);
    const inputs = [tf.reshape(scores, [-1, scores.shape.at(-1)!]), tf.scalar(samples, 'int32'), liveSeed(nextSeed)];
    const attributes = { T: { type: 'float32' }, Tseed: { type: 'int32' }, output_dtype: { type: 'int32' } } as const;
    return tf.reshape(nativeOp('StatelessMultinomial', inputs, attributes)[0]!, [
      ...scores.shape.slice(0, -1),
      samples,
    ]);
  });
}

function randomGamma(shape: number[], alpha: number, beta = 1, dtype: Dtype = 'float32', seed?: number): tf.Tensor {
  return stock.randomGamma(shape, alpha, beta, dtype, fixed(seed) ?? nextNumericSeed());
}

const randomNormal = gaussian('normal', stock.randomNormal);

/** tfjs's random ops, drawing from the run's seed where they are given none. Layers and initializers call these too. */
export const seededOps = {
  dropout,
  multinomial,
  randomGamma,
  randomNormal,
  randomStandardNormal: (shape: number[], dtype?: Dtype, seed?: number) => randomNormal(shape, 0, 1, dtype, seed),
  randomUniform,
  randomUniformInt: (shape: number[], min: number, max: number, seed?: number | string) =>
    randomUniform(shape, min, max, 'int32', seed),
  truncatedNormal: gaussian('truncatedNormal', stock.truncatedNormal),
};
