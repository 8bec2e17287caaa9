import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { untaped } from '../base/engine.ts';
import { stockClass, wrapFromConfig } from '../base/patch.ts';
import { wrapFactory } from '../base/replace-functions.ts';
import { orthonormalRows } from './orthonormal.ts';
import { seededOps } from './seeded-ops.ts';

type Options = Record<string, unknown>;

interface Initializer {
  scale: number;
  gain: number;
  mode: string;
  distribution: string;
  seed?: number;
  apply(shape: number[], dtype?: 'float32' | 'int32'): tf.Tensor;
}

/** The standard deviation of a standard normal distribution that is cut off at 2. */
const TRUNCATED_SPREAD = 0.8796256610342398;

function fansOf(shape: number[]): [fanIn: number, fanOut: number] {
  if (shape.length < 2) return [shape[0] ?? 1, shape[0] ?? 1];
  const field = sizeOf(shape.slice(0, -2));
  return [shape.at(-2)! * field, shape.at(-1)! * field];
}

function amend(className: string, around: (options: Options, make: (options: Options) => object) => object): void {
  wrapFactory('initializers', className[0]!.toLowerCase() + className.slice(1), around);
  wrapFromConfig<object>(className, around);
}

/** Gives the initializers Keras's distributions. */
export function repairInitializers(): void {
  stockClass<Initializer>('VarianceScaling').prototype.apply = function (this: Initializer, shape, dtype) {
    const [fanIn, fanOut] = fansOf(shape);
    const fan = this.mode === 'fanIn' ? fanIn : this.mode === 'fanOut' ? fanOut : (fanIn + fanOut) / 2;
    const spread = Math.sqrt(this.scale / Math.max(1, fan));
    const { distribution, seed } = this;
    const limit = Math.sqrt(3) * spread;
    if (distribution === 'uniform') return seededOps.randomUniform(shape, -limit, limit, dtype, seed);
    if (distribution === 'untruncatedNormal') return seededOps.randomNormal(shape, 0, spread, dtype, seed);
    return seededOps.truncatedNormal(shape, 0, spread / TRUNCATED_SPREAD, dtype, seed);
  };
  amend('VarianceScaling', ({ distribution, ...rest }, make) =>
    distribution === 'untruncatedNormal'
      ? Object.assign(make(rest), { distribution })
      : make({ ...rest, distribution }),
  );

  // Stock takes 0 to mean the default.
  for (const className of ['RandomUniform', 'RandomNormal', 'TruncatedNormal']) {
    amend(className, (options, make) => {
      const zeros = ['minval', 'maxval', 'stddev'].filter((name) => options[name] === 0);
      return Object.assign(make(options), Object.fromEntries(zeros.map((name) => [name, 0])));
    });
  }

  stockClass<Initializer>('Identity').prototype.apply = function (this: Initializer, shape) {
    if (shape.length !== 2) throw new RangeError(`The identity initializer makes matrices, not the shape [${shape}].`);
    return tf.tidy(() => tf.mul(tf.eye(shape[0]!, shape[1]), this.gain));
  };
}

/** Makes the orthogonal initializer quick and silent. */
export function replaceOrthogonal(): void {
  stockClass<Initializer>('Orthogonal').prototype.apply = function (this: Initializer, shape) {
    if (shape.length < 2) throw new RangeError(`The orthogonal initializer needs two axes or more, not [${shape}].`);
    const [rows, columns] = [sizeOf(shape.slice(0, -1)), shape.at(-1)!];
    const [count, length] = [Math.min(rows, columns), Math.max(rows, columns)];
    return untaped(() => {
      const wide = orthonormalRows(seededOps.randomNormal([count, length], 0, 1, 'float32', this.seed));
      return tf.mul(tf.reshape(rows > columns ? tf.transpose(wide) : wide, shape), this.gain);
    });
  };
}
