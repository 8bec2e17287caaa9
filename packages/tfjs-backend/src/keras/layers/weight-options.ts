import * as tf from '@tensorflow/tfjs';
import { described, parsed } from '@x/tfjs-patches/internal';

const KINDS = ['Regularizer', 'Constraint'] as const;

export const WEIGHT_OPTIONS = ['kernel', 'bias'].flatMap((weight) => KINDS.map((kind) => weight + kind));

/** The regularizers and constraints of a layer's kernels and biases. */
export class WeightOptions {
  readonly #parts = new Map<string, tf.serialization.Serializable>();

  constructor(options: object) {
    for (const [name, given] of Object.entries(options)) {
      if (given == null || !WEIGHT_OPTIONS.includes(name)) continue;
      this.#parts.set(
        name,
        parsed(
          KINDS.find((kind) => name.endsWith(kind))!,
          given,
        ) as tf.serialization.Serializable,
      );
    }
  }

  /** Gives the arguments of `addWeight` after the shape. Weights start as zeros, since a file supplies their values. */
  of(weight: 'kernel' | 'bias'): ['float32', never, never, true, never] {
    const [regularizer, constraint] = KINDS.map((kind) => this.#parts.get(weight + kind));
    return ['float32', tf.initializers.zeros() as never, regularizer as never, true, constraint as never];
  }

  getConfig(): tf.serialization.ConfigDict {
    return Object.fromEntries([...this.#parts].map(([name, part]) => [name, described(part)]));
  }
}
