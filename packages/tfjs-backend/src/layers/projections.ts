import * as tf from '@tensorflow/tfjs';
import { described, parsed } from '@x/tfjs-patches/internal';

type Dense = Parameters<typeof tf.layers.dense>[0];
const KINDS = ['Initializer', 'Regularizer', 'Constraint'] as const;

/**
 * The options that a dense layer has for its weights, applied to all projections. Kernels start as `glorotUniform` by
 * default.
 */
export type ProjectionOptions = Pick<Dense, `${'kernel' | 'bias'}${'Initializer' | 'Regularizer' | 'Constraint'}`>;

export const PROJECTION_OPTIONS = ['kernel', 'bias'].flatMap((weight) => KINDS.map((kind) => weight + kind));

export interface Projection {
  kernel: tf.LayerVariable;
  bias?: tf.LayerVariable | undefined;
}

/** The initializers, regularizers and constraints that a layer was given for its projections. */
export class WeightSettings {
  readonly #parts = new Map<string, tf.serialization.Serializable>();

  constructor(options: ProjectionOptions) {
    for (const name of PROJECTION_OPTIONS) {
      const given = options[name as keyof ProjectionOptions];
      const kind = KINDS.find((each) => name.endsWith(each))!;
      if (given != null) this.#parts.set(name, parsed(kind, given) as tf.serialization.Serializable);
    }
  }

  /** Gives the arguments that `addWeight` takes after the name and the shape, for a kernel or a bias. */
  of(weight: 'kernel' | 'bias'): ['float32', never, never, true, never] {
    const [initializer, regularizer, constraint] = KINDS.map((kind) => this.#parts.get(weight + kind));
    const usual = weight === 'kernel' ? tf.initializers.glorotUniform({}) : tf.initializers.zeros();
    return ['float32', (initializer ?? usual) as never, regularizer as never, true, constraint as never];
  }

  getConfig(): tf.serialization.ConfigDict {
    return Object.fromEntries([...this.#parts].map(([name, part]) => [name, described(part)]));
  }
}

/** Multiplies `[batch, time, ...]` by a kernel of any rank, and gives one row for each position. */
export function project(x: tf.Tensor, { kernel, bias }: Projection): tf.Tensor {
  const width = tf.util.sizeFromShape(x.shape.slice(2));
  const matrix = kernel.shape.length === 2 ? kernel.read() : tf.reshape(kernel.read(), [width, -1]);
  const product = tf.matMul(tf.reshape(x, [x.shape[0]! * x.shape[1]!, width]), matrix);
  return !bias ? product : tf.add(product, bias.shape.length === 1 ? bias.read() : tf.reshape(bias.read(), [-1]));
}
