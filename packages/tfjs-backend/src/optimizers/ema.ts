import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { skippable } from '../compile/skipping/region.ts';
import { toNdArray } from '../data/convert.ts';
import { hashVariable } from '../models/hash-variable.ts';
import type { Weights } from '../models/model.ts';
import { namedVariables } from '../models/named-variables.ts';
import { assignArray, variableState, type WeightState } from '../models/variable-state.ts';
import { checkRange } from './check-range.ts';
import { moveAverage } from './optimizer.ts';

/** An exponential moving average of a model's weights and batch-norm statistics, starting at their current values. */
export class Ema implements WeightState {
  readonly decay: number;
  readonly givesCopies: boolean = true;
  /** The averages, by the names of their weights. */
  readonly variables: Record<string, tf.Variable>;
  readonly #pairs: [weight: tf.Variable, average: tf.Variable][];
  readonly #state: WeightState;
  /** The weights that `lendToModel` has replaced, each with a hash of the average that took its place. */
  #replaced: { weight: tf.Variable; raw: NdArray; hash: string }[] = [];

  constructor(weights: Weights, options: { decay?: number } = {}) {
    checkOptionNames('Ema', options, ['decay']);
    const { decay = 0.999 } = options;
    checkRange({ decay }, 1);
    this.decay = decay;
    const floats = [...namedVariables(weights)].filter(([, { dtype }]) => dtype === 'float32');
    this.variables = Object.fromEntries(floats.map(([name, weight]) => [name, tf.variable(weight, false)]));
    this.#pairs = floats.map(([name, weight]) => [weight, this.variables[name]!]);
    this.#state = variableState(new Map(Object.entries(this.variables)));
  }

  /** Moves the averages towards the weights. A train step that is given this object calls it after each update. */
  update(): void {
    skippable([this, this.decay], [], () => {
      for (const [weight, average] of this.#pairs) tf.tidy(() => moveAverage(average, weight, this.decay));
      return [];
    });
  }

  /** Starts the averages afresh from the weights, as after loading other weights. */
  reset(): void {
    this.#replaced = [];
    for (const [weight, average] of this.#pairs) average.assign(weight);
  }

  /** Puts the averages into the model for good. */
  copyToModel(): void {
    this.#replaced = [];
    this.#assignAverages();
  }

  /** Puts the averages into the model until `takeBack`, as a Trainer does between two calls of `fit`. */
  lendToModel(): void {
    this.takeBack();
    const raws = this.#pairs.map(([weight]) => toNdArray(weight));
    this.#assignAverages();
    this.#replaced = this.#pairs.map(([weight], index) => ({ weight, raw: raws[index]!, hash: hashOf(weight) }));
  }

  /** Restores the weights that `lendToModel` replaced, except any that have been changed since. */
  takeBack(): void {
    for (const { weight, raw, hash } of this.#replaced.splice(0))
      if (!weight.isDisposed && hashOf(weight) === hash) assignArray(weight, raw);
  }

  /** Runs `body` with the averages in the model, and then puts the weights back. */
  async withAverages<Result>(body: () => Result | Promise<Result>): Promise<Result> {
    const originals = this.#pairs.map(([weight]) => tf.keep(weight.clone()));
    this.#assignAverages();
    try {
      return await body();
    } finally {
      this.#pairs.forEach(([weight], index) => weight.assign(originals[index]!));
      tf.dispose(originals);
    }
  }

  stateDict(): Record<string, NdArray> {
    return this.#state.stateDict();
  }

  checkStateDict(state: Record<string, NdArray>): void {
    this.#state.checkStateDict(state);
  }

  loadStateDict(state: Record<string, NdArray>): void {
    this.#state.loadStateDict(state);
  }

  dispose(): void {
    this.#replaced = [];
    tf.dispose(this.variables);
  }

  #assignAverages(): void {
    for (const [weight, average] of this.#pairs) weight.assign(average);
  }
}

const hashOf = (weight: tf.Variable): string => hashVariable(weight).data.join();
