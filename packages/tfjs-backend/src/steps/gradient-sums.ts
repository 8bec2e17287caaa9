import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import { toNdArray } from '../data/convert.ts';
import { trainableOf } from '../models/objective.ts';
import { assignArray } from '../models/variable-state.ts';
import { zerosVariable } from '../optimizers/moments.ts';

/** The most floats in one all-reduce: 64 MiB. */
const BUCKET_SIZE = 2 ** 24;

/** Each rank's sums. */
export type GradientSumsState = { weight: NdArray; sums: Record<string, NdArray> }[];

/** Weighted sums of the gradients of several batches, from which an update takes the mean. */
export class GradientSums {
  readonly #variables: ReadonlyMap<string, tf.Variable>;
  readonly #sums = new Map<string, tf.Variable>();
  readonly #weight = zerosVariable([]);

  constructor(variables: ReadonlyMap<string, tf.Variable>) {
    this.#variables = variables;
  }

  add(gradients: ReadonlyMap<string, tf.Tensor>, weight: tf.Tensor | number): void {
    for (const [name, gradient] of gradients) this.#sum(name).assign(tf.add(this.#sum(name), tf.mul(gradient, weight)));
    this.#weight.assign(tf.add(this.#weight, weight));
  }

  /** Gives the total weight and then each trainable variable's sum, and starts again from zero. */
  take(): tf.Tensor[] {
    const taken = [this.#weight, ...trainableOf(this.#variables).map(([name]) => this.#sum(name))].map((sum) =>
      sum.clone(),
    );
    for (const sum of [this.#weight, ...this.#sums.values()]) sum.assign(tf.zerosLike(sum));
    return taken;
  }

  /** What `take` would give after `add` of one batch, without the passes over the sums. */
  ofOneBatch(gradients: ReadonlyMap<string, tf.Tensor>, weight: tf.Tensor | number): tf.Tensor[] {
    const weighted = trainableOf(this.#variables).map(([name]) => tf.mul(gradients.get(name)!, weight));
    return [tf.mul(tf.scalar(1), weight), ...weighted];
  }

  /** The mean gradients from what `take` gave. */
  mean([weight, ...sums]: tf.Tensor[]): Map<string, tf.Tensor> {
    const factor = tf.where(tf.greater(weight!, 0), tf.reciprocal(weight!), tf.scalar(0));
    return new Map(trainableOf(this.#variables).map(([name], index) => [name, tf.mul(sums[index]!, factor)]));
  }

  /** Joins what `take` gave into a few long vectors. */
  pack(taken: tf.Tensor[]): tf.Tensor[] {
    const buckets: tf.Tensor[][] = [];
    let size = Infinity;
    for (const tensor of taken) {
      if (size + tensor.size > BUCKET_SIZE) size = (buckets.push([]), 0);
      buckets.at(-1)!.push(tf.reshape(tensor, [tensor.size]));
      size += tensor.size;
    }
    return buckets.map((bucket) => tf.concat(bucket));
  }

  unpack(buckets: tf.Tensor[]): tf.Tensor[] {
    let [bucket, offset] = [0, 0];
    return [this.#weight, ...trainableOf(this.#variables).map(([, variable]) => variable)].map(({ shape, size }) => {
      if (offset + size > buckets[bucket]!.size) [bucket, offset] = [bucket + 1, 0];
      offset += size;
      return tf.reshape(tf.slice(buckets[bucket]!, offset - size, size), shape);
    });
  }

  /** Every rank must call this. */
  stateDict(): GradientSumsState {
    const sums = Object.fromEntries([...this.#sums].map(([name, sum]) => [name, toNdArray(sum)]));
    return getCommunicator().allGather({ weight: toNdArray(this.#weight), sums });
  }

  /** The saved ranks' sums are dealt out among the ranks there are now, which leaves their total the same. */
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
    for (const name of new Set([...this.#sums.keys(), ...own.flatMap(({ sums }) => Object.keys(sums))])) {
      assignArray(
        this.#sum(name),
        addArrays(
          own.flatMap(({ sums }) => sums[name] ?? []),
          this.#sum(name),
        ),
      );
    }
  }

  dispose(): void {
    tf.dispose([this.#weight, ...this.#sums.values()]);
  }

  #sum(name: string): tf.Variable {
    if (!this.#sums.has(name)) this.#sums.set(name, zerosVariable(this.#variables.get(name)!.shape));
    return this.#sums.get(name)!;
  }
}

function addArrays(arrays: NdArray[], { shape, size }: tf.Tensor): NdArray {
  if (arrays.length === 1) return arrays[0]!;
  const data = new Float32Array(size);
  for (const array of arrays) for (let index = 0; index < size; index++) data[index]! += array.data[index]!;
  return { data, shape };
}
