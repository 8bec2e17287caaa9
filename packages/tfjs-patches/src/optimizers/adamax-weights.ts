import * as tf from '@tensorflow/tfjs';
import type { NamedTensor, Slot } from './slot.ts';

interface Adamax {
  beta1: number;
  iterations: number;
  iteration: tf.Variable;
  accBeta1: tf.Variable;
  accumulatedFirstMoment: Slot[];
  accumulatedWeightedInfNorm: Slot[];
  saveIterations(): Promise<NamedTensor>;
  extractIterations(weights: NamedTensor[]): Promise<NamedTensor[]>;
  getWeights(): Promise<NamedTensor[]>;
  setWeights(weights: NamedTensor[]): Promise<void>;
}

/** Gives Adamax the `getWeights` and `setWeights` that the other six have, in Adam's layout. */
export function repairAdamaxWeights(): void {
  const prototype = tf.AdamaxOptimizer.prototype as unknown as Adamax;

  prototype.getWeights = async function (this: Adamax) {
    const slots = [...this.accumulatedFirstMoment, ...this.accumulatedWeightedInfNorm];
    return [await this.saveIterations(), ...slots.map((slot) => ({ name: slot.originalName, tensor: slot.variable }))];
  };

  prototype.setWeights = async function (this: Adamax, weights) {
    const moments = await this.extractIterations(weights);
    const slots = moments.map(({ name, tensor }) => ({ originalName: name, variable: tf.variable(tensor, false) }));
    this.accumulatedFirstMoment = slots.slice(0, slots.length / 2);
    this.accumulatedWeightedInfNorm = slots.slice(slots.length / 2);
    tf.tidy(() => {
      this.iteration.assign(tf.scalar(this.iterations));
      this.accBeta1.assign(tf.scalar(this.beta1 ** (this.iterations + 1)));
    });
  };
}
