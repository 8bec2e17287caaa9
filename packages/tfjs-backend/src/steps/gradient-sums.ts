import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import { skippable } from '../compile/skipping/region.ts';
import { toNdArray } from '../data/convert.ts';
import { trainableOf } from '../models/objective.ts';
import { assignArray } from '../models/variable-state.ts';
import { zerosVariable } from '../optimizers/moments.ts';

/** One all-reduce takes at most this many floats, which is 64 MiB. */
const BUCKET_SIZE = 2 ** 24;

/** The accumulated gradients in a checkpoint, with one entry for each rank. */
export type GradientSumsState = { weight: NdArray; sums: Record<string, NdArray> }[];

/**
 * The gradients of one batch's loss, with the denominator of that loss's mean. With `isSum` the loss is a sum and has
 * none.
 */
export interface WeightedGradients {
  gradients: ReadonlyMap<string, tf.Tensor>;
  weight: tf.Tensor | number;
  isSum?: boolean | undefined;
}

/**
 * Accumulates the weighted gradients of several batches, so that an update can take their mean. The gradients of a loss
 * that is a sum add nothing to the total weight, and so are never divided.
 */
export class GradientSums {
  readonly #variables: () => ReadonlyMap<string, tf.Variable>;
  /** This maps each variable of the model to the variable that accumulates its gradient. */
  readonly #sums = new Map<tf.Variable, tf.Variable>();
  readonly #weight = zerosVariable([]);

  constructor(variables: () => ReadonlyMap<string, tf.Variable>) {
    this.#variables = variables;
  }

  add(ofBatch: WeightedGradients): void {
    this.#skippable('add', this.ofOneBatch(ofBatch), (terms) => {
      this.#own().forEach((sum, index) => sum.assign(tf.add(sum, terms[index]!)));
      return [];
    });
  }

  /** Gives the total weight and then each trainable variable's sum, and starts again from zero. */
  take(): tf.Tensor[] {
    const own = this.#own();
    return skippable([this, own, [...this.#sums.values()]], [], () => {
      const taken = own.map((sum) => sum.clone());
      for (const sum of [this.#weight, ...this.#sums.values()]) sum.assign(tf.zerosLike(sum));
      return taken;
    });
  }

  /** Gives what `take` would give after `add` of this one batch, without reading or writing the accumulators. */
  ofOneBatch({ gradients, weight, isSum }: WeightedGradients): tf.Tensor[] {
    const inOrder = this.#trainable().map(([name]) => gradients.get(name)!);
    if (isSum) return [tf.scalar(0), ...inOrder];
    const given = [tf.mul(tf.scalar(1), weight), ...inOrder];
    return this.#skippable('weigh', given, ([factor, ...all]) => [
      factor!,
      ...all.map((gradient) => tf.mul(gradient, factor!)),
    ]);
  }

  /** Divides the sums that `take` gave by their total weight, which gives the mean gradient of each variable. */
  mean(taken: tf.Tensor[]): Map<string, tf.Tensor> {
    const means = this.#skippable('mean', taken, ([weight, ...sums]) => {
      const factor = tf.where(tf.greater(weight!, 0), tf.reciprocal(weight!), tf.scalar(1));
      return sums.map((sum) => tf.mul(sum, factor));
    });
    return new Map(this.#trainable().map(([name], index) => [name, means[index]!]));
  }

  /** Joins the tensors that `take` gave into a few long vectors, so that few all-reduces are needed. */
  pack(taken: tf.Tensor[]): tf.Tensor[] {
    return this.#skippable('pack', taken, (tensors) => {
      const buckets: tf.Tensor[][] = [];
      let size = Infinity;
      for (const tensor of tensors) {
        if (size + tensor.size > BUCKET_SIZE) size = (buckets.push([]), 0);
        buckets.at(-1)!.push(tf.reshape(tensor, [tensor.size]));
        size += tensor.size;
      }
      return buckets.map((bucket) => tf.concat(bucket));
    });
  }

  unpack(packed: tf.Tensor[]): tf.Tensor[] {
    return this.#skippable('unpack', packed, (buckets) => {
      let [bucket, offset] = [0, 0];
      return [this.#weight, ...this.#trainable().map(([, variable]) => variable)].map(({ shape, size }) => {
        if (offset + size > buckets[bucket]!.size) [bucket, offset] = [bucket + 1, 0];
        offset += size;
        return tf.reshape(tf.slice(buckets[bucket]!, offset - size, size), shape);
      });
    });
  }

  /** Frees the sums of weights that the model no longer has. */
  forgetOthers(): void {
    const present = new Set(this.#variables().values());
    for (const [variable, sum] of this.#sums) if (!present.has(variable) && this.#sums.delete(variable)) sum.dispose();
  }

  /** Gathers the accumulators of all ranks, so every rank must call it. */
  stateDict(): GradientSumsState {
    const sums = Object.fromEntries(
      [...this.#variables()].flatMap(([name, variable]) =>
        this.#sums.has(variable) ? [[name, toNdArray(this.#sum(variable))]] : [],
      ),
    );
    return getCommunicator().allGather({ weight: toNdArray(this.#weight), sums });
  }

  /** Distributes the saved ranks' sums over the current ranks, which keeps their total even if the counts differ. */
  loadStateDict(state: GradientSumsState): void {
    const { rank, worldSize } = getCommunicator();
    const own = state.filter((_, saved) => saved % worldSize === rank);
    assignArray(
      this.#weight,
      addArrays(
        own.map(({ weight }) => weight),
        this.#weight,
      ),
    );
    for (const [name, variable] of this.#variables()) {
      const saved = own.flatMap(({ sums }) => sums[name] ?? []);
      if (saved.length > 0 || this.#sums.has(variable)) assignArray(this.#sum(variable), addArrays(saved, variable));
    }
  }

  dispose(): void {
    tf.dispose([this.#weight, ...this.#sums.values()]);
  }

  #trainable(): [string, tf.Variable][] {
    return trainableOf(this.#variables());
  }

  #own(): tf.Variable[] {
    return [this.#weight, ...this.#trainable().map(([, variable]) => this.#sum(variable))];
  }

  #sum(variable: tf.Variable): tf.Variable {
    if (!this.#sums.has(variable)) this.#sums.set(variable, zerosVariable(variable.shape));
    return this.#sums.get(variable)!;
  }

  #skippable(name: string, inputs: tf.Tensor[], run: (inputs: tf.Tensor[]) => tf.Tensor[]): tf.Tensor[] {
    return skippable([this, name, this.#trainable(), this.#sums.size], inputs, run);
  }
}

function addArrays(arrays: NdArray[], { shape, size }: tf.Tensor): NdArray {
  if (arrays.length === 1) return arrays[0]!;
  const data = new Float32Array(size);
  for (const array of arrays) for (let index = 0; index < size; index++) data[index]! += array.data[index]!;
  return { data, shape };
}
