import * as tf from '@tensorflow/tfjs';
import { getCommunicator } from '@x/distributed';
import { assume, liveNumbers } from '../compile/tracing/hints.ts';
import type { Weights } from '../models/model.ts';
import { namedVariables } from '../models/named-variables.ts';
import { applyConstraints, gradientsOf } from '../models/objective.ts';
import { checkRange, refuseUnknown } from './check-range.ts';
import { Moments, slotOf, type MomentsState } from './moments.ts';

export interface ParamGroupOptions {
  /** Which weights belong, by their names. The first group that matches takes a weight. */
  match: RegExp | ((name: string, variable: tf.Variable) => boolean);
  /** Default: the optimizer's. */
  lr?: number;
  /** Default: the optimizer's. */
  weightDecay?: number;
}

export interface OptimizerOptions {
  /** The learning rate. */
  lr?: number;
  /** An L2 penalty added to the gradient; for AdamW, a decay of the weight itself. */
  weightDecay?: number;
  /** Weights with a rate or a decay of their own. */
  groups?: readonly ParamGroupOptions[];
}

export interface ParamGroup {
  learningRate: number;
  readonly weightDecay: number;
}

/** What an update rule is given for one weight. */
export interface WeightUpdate {
  weight: tf.Variable;
  gradient: tf.Tensor;
  weightDecay: number;
  /** A variable of the weight's shape that starts at zero, and is saved with the optimizer. */
  slot(name: string): tf.Variable;
  /** Scalars that depend on the rate or on the weight's step count, which is 1 at its first update. */
  scalars<const Numbers extends readonly number[]>(
    compute: (lr: number, step: number) => Numbers,
  ): { [Index in keyof Numbers]: tf.Scalar };
}

export interface OptimizerState {
  kind: string;
  learningRates: number[];
  moments: MomentsState;
}

/** An optimizer whose state goes by the weights' names. A subclass gives the rule for one weight. */
export abstract class Optimizer {
  /** The weights that no group matches, then each group. */
  readonly paramGroups: ParamGroup[];
  readonly #kind: string;
  readonly #groups: readonly ParamGroupOptions[];
  readonly #relativeRates: number[];
  readonly #moments = new Moments();

  /** `kind` names the rule in saved state. */
  constructor(kind: string, { lr = 1e-3, weightDecay = 0, groups = [], ...rest }: OptimizerOptions) {
    refuseUnknown(kind, rest);
    for (const { match, lr: _lr, weightDecay: _decay, ...unknown } of groups) {
      refuseUnknown('A parameter group', unknown);
      if (!(match instanceof RegExp) && typeof match !== 'function') {
        throw new TypeError("A parameter group needs match: a RegExp or a function that is given a weight's name.");
      }
    }
    this.paramGroups = [{ lr, weightDecay }, ...groups].map((group) => {
      const settings = { lr: group.lr ?? lr, weightDecay: group.weightDecay ?? weightDecay };
      checkRange(settings);
      return { learningRate: settings.lr, weightDecay: settings.weightDecay };
    });
    this.#kind = kind;
    this.#groups = groups;
    this.#relativeRates = this.paramGroups.map(({ learningRate }) => (lr === 0 ? 1 : learningRate / lr));
  }

  protected abstract update(update: WeightUpdate): void;

  /** The first group's rate. Setting it keeps the other groups in their first proportion to it. */
  get learningRate(): number {
    return this.paramGroups[0]!.learningRate;
  }

  set learningRate(learningRate: number) {
    checkRange({ learningRate });
    this.paramGroups.forEach((group, index) => (group.learningRate = learningRate * this.#relativeRates[index]!));
  }

  /** The index in `paramGroups` of the group that a weight belongs to. */
  groupOf(name: string, variable: tf.Variable): number {
    return (
      1 +
      this.#groups.findIndex(({ match }) => (match instanceof RegExp ? name.search(match) >= 0 : match(name, variable)))
    );
  }

  /** One update of the weights that are not frozen, with their layers' regularizers and constraints. Gives the loss. */
  minimize(loss: () => tf.Scalar, weights: Weights): tf.Scalar {
    if (getCommunicator().worldSize > 1) {
      throw new Error('minimize does not combine the gradients of several ranks. Use createTrainStep({ objective }).');
    }
    return tf.tidy(() => {
      const variables = namedVariables(weights);
      const { value, gradients } = gradientsOf(loss, weights, variables);
      this.applyGradients(gradients, variables);
      applyConstraints(weights);
      return value;
    });
  }

  /** Updates each variable that has a gradient of its name. */
  applyGradients(gradients: ReadonlyMap<string, tf.Tensor>, variables: ReadonlyMap<string, tf.Variable>): void {
    const updates = [...gradients].map(([name, gradient]) => {
      const weight = variables.get(name);
      if (!weight) throw new Error(`There is a gradient for ${name}, but no such variable.`);
      return { weight, gradient, moments: this.#moments.of(name, weight), index: this.groupOf(name, weight) };
    });
    for (const { weight, gradient, moments, index } of updates) {
      const group = this.paramGroups[index]!;
      tf.tidy(() => {
        liveNumbers(() => (moments.step++, []));
        this.update({
          weight,
          gradient,
          weightDecay: assume(() => group.weightDecay),
          slot: (name) => slotOf(moments, name, weight.shape),
          scalars: (compute) => liveNumbers(() => [...compute(group.learningRate, moments.step)]) as never,
        });
      });
    }
  }

  stateDict(): OptimizerState {
    const learningRates = this.paramGroups.map(({ learningRate }) => learningRate);
    return { kind: this.#kind, learningRates, moments: this.#moments.stateDict() };
  }

  checkStateDict({ kind, learningRates, moments }: OptimizerState): void {
    if (kind !== this.#kind) throw new Error(`The saved optimizer is ${kind}, but this one is ${this.#kind}.`);
    if (learningRates.length !== this.paramGroups.length) {
      throw new Error(
        `The saved optimizer has ${learningRates.length - 1} parameter groups, but this one has ${this.#groups.length}.`,
      );
    }
    this.#moments.checkStateDict(moments);
  }

  loadStateDict(state: OptimizerState): void {
    this.checkStateDict(state);
    this.paramGroups.forEach((group, index) => (group.learningRate = state.learningRates[index]!));
    this.#moments.loadStateDict(state.moments);
  }

  /** Frees the moments, for a process that trains many models in turn. */
  dispose(): void {
    this.#moments.dispose();
  }
}

/** The gradient with the L2 penalty's added. */
export function withL2({ gradient, weight, weightDecay }: WeightUpdate): tf.Tensor {
  return weightDecay === 0 ? gradient : tf.add(gradient, tf.mul(weight, weightDecay));
}

/** Sets `average` to `decay * average + (1 - decay) * value`. */
export function moveAverage(average: tf.Variable, value: tf.Tensor, decay: number): void {
  average.assign(tf.add(average, tf.mul(tf.sub(value, average), 1 - decay)));
}
