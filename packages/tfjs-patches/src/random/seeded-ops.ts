import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';
import { toTensor } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { withOwnSeed } from '../hooks/draws.ts';
import { dropout } from './dropout.ts';

const stock = { ...tf };
type Dtype = 'float32' | 'int32';

/** tfjs takes 0 to mean no seed. */
function fixed<Seed>(seed: Seed): Seed | number {
  return seed === 0 ? Number.MIN_VALUE : seed;
}

/** Standard random numbers. They come from a given key, or else from the run's next, which a layer's seed can salt. */
export function draw(
  distribution: 'uniform' | 'normal' | 'truncatedNormal',
  shape: number[],
  keyOrSalt?: tf.Tensor | number | null,
): tf.Tensor {
  if (!shape.every((size) => Number.isInteger(size) && size >= 0)) {
    throw new RangeError(`A random tensor's shape must be whole numbers, not [${shape}].`);
  }
  return untaped(() => {
    const key = keyOrSalt instanceof tf.Tensor ? keyOrSalt : hooks.drawKey(keyOrSalt ?? undefined);
    return graphOp(distribution, [key], { shape: [...shape] });
  });
}

function scaled(standard: tf.Tensor, scale: number, shift: number): tf.Tensor {
  const spread = scale === 1 ? standard : tf.mul(standard, scale);
  return shift === 0 ? spread : tf.add(spread, shift);
}

function gaussian(distribution: 'normal' | 'truncatedNormal', stockOp: typeof tf.truncatedNormal) {
  return (shape: number[], mean = 0, stdDev = 1, dtype?: Dtype, seed?: number): tf.Tensor => {
    if (seed != null) return withOwnSeed(() => stockOp(shape, mean, stdDev, dtype, fixed(seed)));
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
  if (seed != null) return withOwnSeed(() => stock.randomUniform(shape, min, max, dtype, seed));
  return tf.tidy(() => {
    const values = scaled(draw('uniform', shape), max - min, min);
    // Rounding can carry a value up to the bound, which is excluded.
    return dtype === 'float32' ? values : tf.cast(tf.minimum(tf.floor(values), Math.ceil(max) - 1), dtype);
  });
}

/** Each sample is the place of a uniform draw among the running sums of the probabilities, found by halving. */
function multinomial(
  logits: tf.Tensor1D | tf.Tensor2D | tf.TensorLike,
  samples: number,
  seed?: number,
  normalized = false,
): tf.Tensor {
  return untaped(() => {
    const scores = toTensor(logits);
    const classes = scores.shape.at(-1) ?? 0;
    if (classes < 2 || scores.rank > 2) {
      throw new RangeError(`multinomial needs a vector or a matrix of at least 2 outcomes, not [${scores.shape}].`);
    }
    const sums = tf.cumsum(tf.reshape(normalized ? scores : tf.softmax(scores), [-1, classes]), 1);
    const shape = [sums.shape[0]!, samples];
    const key = seed == null ? undefined : tf.tensor1d(new Int32Array(Float64Array.of(seed).buffer));
    const targets = tf.mul(draw('uniform', shape, key), tf.slice(sums, [0, classes - 1]));
    const integer = (value: number): tf.Tensor => tf.scalar(value, 'int32');
    let places = tf.fill(shape, 0, 'int32');
    for (let stride = 2 ** Math.floor(Math.log2(classes - 1)); stride >= 1; stride /= 2) {
      const further = tf.minimum(tf.add(places, integer(stride)), integer(classes - 1));
      places = tf.where(tf.lessEqual(tf.gather(sums, tf.sub(further, integer(1)), 1, 1), targets), further, places);
    }
    return tf.reshape(places, scores.shape.with(-1, samples));
  });
}

function randomGamma(shape: number[], alpha: number, beta = 1, dtype: Dtype = 'float32', seed?: number): tf.Tensor {
  const next = (): number => tf.tidy(() => hooks.drawKey(undefined).dataSync()[0]! + 1);
  return withOwnSeed(() => stock.randomGamma(shape, alpha, beta, dtype, fixed(seed) ?? next()));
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
