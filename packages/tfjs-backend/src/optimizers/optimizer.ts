import * as tf from '@tensorflow/tfjs';
import { getCommunicator } from '@x/distributed';
import { checkOptionNames } from '@x/options';
import { graphOps } from '@x/tfjs-patches/internal';
import { countCall, liveNumbers } from '../compile/recording/live.ts';
import { skippable } from '../compile/skipping/region.ts';
import { partsOf } from '../models/model-parts.ts';
import type { Weights } from '../models/model.ts';
import { applyConstraints, gradientsOf } from '../models/objective.ts';
import { checkRange } from './check-range.ts';
import { Moments, slotOf, type MomentsState } from './moments.ts';

/** Some weights with a rate or a decay of their own. */
export interface ParamGroupOptions {
  /** Selects the group's weights by name. A weight takes each setting from the first matching group that sets it. */
  match: RegExp | ((name: string, variable: tf.Variable) => boolean);
  /** The group's learning rate. The default is the optimizer's. */
  lr?: number;
  /** The group's weight decay. The default is the optimizer's. */
  weightDecay?: number;
}

/** What every optimizer takes. */
export interface OptimizerOptions {
  /** The learning rate. */
  lr?: number;
  /** An L2 penalty added to the gradient; for AdamW, a decay of the weight itself. */
  weightDecay?: number;
  /** Weights with a rate or a decay of their own. */
  groups?: readonly ParamGroupOptions[];
}

/** A group's settings while it trains. A schedule sets `lr`. */
export interface ParamGroup {
  lr: number;
  readonly weightDecay: number;
}

/** What an update rule is given for one weight. */
export interface WeightUpdate {
  /** The weight's name, as `namedVariables` gives it. */
  name: string;
  weight: tf.Variable;
  gradient: tf.Tensor;
  weightDecay: number;
  /** A variable of the weight's shape that starts at zero, and is saved with the optimizer. */
  slot(name: string): tf.Variable;
  /** Makes scalars that are computed anew on each step from the rate and the weight's step count, which starts at 1. */
  scalars<const Numbers extends readonly number[]>(
    compute: (lr: number, step: number) => Numbers,
  ): { [Index in keyof Numbers]: tf.Scalar };
}

/** What a checkpoint keeps of an optimizer. */
export interface OptimizerState {
  kind: string;
  learningRates: number[];
  moments: MomentsState;
}

export const OPTIMIZER_OPTIONS = ['lr', 'weightDecay', 'groups'];

/** This maps each of our own `update` methods to a function that lists the settings it reads, for the cache key. */
const ownRules = new Map<unknown, (optimizer: never) => unknown[]>();

/**
 * Lets a compiled step skip the update rule of this class. A rule that a user's subclass overrides runs on every call.
 */
export function trustRule<Own extends Optimizer>(
  { prototype }: { prototype: Own },
  settingsOf: (optimizer: Own) => unknown[] = () => [],
): void {
  ownRules.set((prototype as unknown as { update: unknown }).update, settingsOf);
}

/** Gives a step access to an optimizer's private moments, which it must rename or free when the model changes. */
export let momentsOf: (optimizer: Optimizer) => Moments;

/**
 * Gives the cache key of an optimizer's update, or undefined if its rule is the user's code and must not be skipped.
 */
export let keyOfUpdate: (optimizer: Optimizer, variables: ReadonlyMap<string, tf.Variable>) => unknown[] | undefined;

/** The indices in `paramGroups` of the groups that a weight's rate and its decay come from. */
export let sourcesOf: (optimizer: Optimizer, name: string, variable: tf.Variable) => [lr: number, weightDecay: number];

/** The base class of optimizers, which keeps their state by weight name. A subclass gives the rule for one weight. */
export abstract class Optimizer {
  /** The settings of the weights that no group matches, followed by the settings of each group. */
  readonly paramGroups: ParamGroup[];
  /** Whether `stateDict` gives copies, which a checkpoint can write while training goes on. */
  readonly givesCopies: boolean = this.stateDict === Optimizer.prototype.stateDict;
  readonly #kind: string;
  readonly #groups: readonly ParamGroupOptions[];
  readonly #relativeRates: number[];
  readonly #moments = new Moments();

  static {
    momentsOf = (optimizer) => optimizer.#moments;
    sourcesOf = (optimizer, name, variable) => {
      const groups = optimizer.#groups;
      const matches = groups.map(({ match }) =>
        match instanceof RegExp ? name.search(match) >= 0 : match(name, variable),
      );
      const sourceOf = (setting: 'lr' | 'weightDecay'): number =>
        1 + groups.findIndex((group, index) => matches[index] && group[setting] !== undefined) ||
        1 + matches.findIndex(Boolean);
      return [sourceOf('lr'), sourceOf('weightDecay')];
    };
    keyOfUpdate = (optimizer, variables) => {
      const settings = ownRules.get(optimizer.update)?.(optimizer as never);
      if (!settings) return undefined;
      const decays = optimizer.paramGroups.map(({ weightDecay }) => weightDecay);
      const matches = optimizer.#groups.map(({ match }) => match);
      // A `match` function may answer differently on each step, so its answers are part of the cache key.
      const canChange = matches.some((match) => typeof match === 'function');
      const sources = canChange
        ? [...variables].flatMap(([name, variable]) => sourcesOf(optimizer, name, variable))
        : [];
      return [optimizer, optimizer.#moments.version, settings, decays, matches, sources];
    };
    // Assigning `learningRate`, as one does on a `tf.train` optimizer, throws here because it would silently do
    // nothing.
    Object.defineProperty(this.prototype, 'learningRate', {
      set(rate: unknown) {
        checkOptionNames('This optimizer', { learningRate: rate }, ['lr']);
      },
    });
  }

  /**
   * `kind` is the optimizer's name in saved state, which keeps a checkpoint from loading into another kind of
   * optimizer.
   */
  constructor(kind: string, { lr = 1e-3, weightDecay = 0, groups = [], ...rest }: OptimizerOptions) {
    checkOptionNames(kind, rest, OPTIMIZER_OPTIONS);
    for (const { match, lr: _lr, weightDecay: _decay, ...unknown } of groups) {
      checkOptionNames('A parameter group', unknown, ['match', 'lr', 'weightDecay']);
      if (!(match instanceof RegExp) && typeof match !== 'function') {
        throw new TypeError("A parameter group needs match: a RegExp or a function that is given a weight's name.");
      }
    }
    this.paramGroups = [{ lr, weightDecay }, ...groups].map((group) => {
      const settings = { lr: group.lr ?? lr, weightDecay: group.weightDecay ?? weightDecay };
      checkRange(settings);
      return Object.preventExtensions(settings);
    });
    this.#kind = kind;
    this.#groups = groups;
    this.#relativeRates = this.paramGroups.map((group) => (lr === 0 ? 1 : group.lr / lr));
  }

  protected abstract update(update: WeightUpdate): void;

  /** The rate of `paramGroups[0]`. Setting it scales the other groups' rates too, keeping their initial ratios. */
  get lr(): number {
    return this.paramGroups[0]!.lr;
  }

  set lr(lr: number) {
    checkRange({ lr });
    this.paramGroups.forEach((group, index) => (group.lr = lr * this.#relativeRates[index]!));
  }

  /** The index in `paramGroups` of the group that a weight has its rate from. */
  groupOf(name: string, variable: tf.Variable): number {
    return sourcesOf(this, name, variable)[0];
  }

  /**
   * Updates the weights that are not frozen once, with their layers' regularizers and constraints, and gives the loss.
   */
  minimize(loss: () => tf.Scalar, weights: Weights): tf.Scalar {
    if (getCommunicator().worldSize > 1) {
      throw new Error('minimize does not combine the gradients of several ranks. Use createTrainStep({ objective }).');
    }
    return tf.tidy(() => {
      const parts = partsOf(weights);
      const { value, gradients } = gradientsOf(loss, parts);
      this.applyGradients(gradients, parts.variables);
      applyConstraints(parts);
      return value;
    });
  }

  /** Updates each variable whose name is a key of `gradients`. */
  applyGradients(gradients: ReadonlyMap<string, tf.Tensor>, variables: ReadonlyMap<string, tf.Variable>): void {
    const names = [...gradients.keys()];
    const apply = (values: tf.Tensor[]): [] => (this.#apply(names, values, variables), []);
    const key = keyOfUpdate(this, variables);
    if (!key) return void apply([...gradients.values()]);
    const weights = names.map((name) => variables.get(name));
    skippable([key, names, weights], [...gradients.values()], apply);
  }

  #apply(names: string[], gradients: tf.Tensor[], variables: ReadonlyMap<string, tf.Variable>): void {
    const updates = names.map((name, place) => {
      const weight = variables.get(name);
      if (!weight) throw new Error(`There is a gradient for ${name}, but no such variable.`);
      return {
        name,
        weight,
        gradient: gradients[place]!,
        moments: this.#moments.of(name, weight),
        sources: sourcesOf(this, name, weight),
      };
    });
    for (const { name, weight, gradient, moments, sources } of updates) {
      const [ofRate, ofDecay] = sources;
      tf.tidy(() => {
        countCall((by) => (moments.step += by));
        this.update({
          name,
          weight,
          gradient,
          weightDecay: this.paramGroups[ofDecay]!.weightDecay,
          slot: (slot) => slotOf(moments, slot, weight.shape),
          scalars: (compute) => liveNumbers(() => compute(this.paramGroups[ofRate]!.lr, moments.step)) as never,
        });
      });
    }
  }

  stateDict(): OptimizerState {
    const learningRates = this.paramGroups.map(({ lr }) => lr);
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
    this.paramGroups.forEach((group, index) => (group.lr = state.learningRates[index]!));
    this.#moments.loadStateDict(state.moments);
  }

  /** Frees the moments, for a process that trains many models in turn. */
  dispose(): void {
    this.#moments.dispose();
  }
}

/** Runs an update rule that is a single op of the graph, and assigns its outputs to the variables. */
export function updateInPlace(
  op: 'sgd' | 'momentum' | 'adam',
  variables: tf.Variable[],
  inputs: tf.Tensor[],
  attrs?: object,
): void {
  graphOps(op, [...variables, ...inputs], attrs).forEach((value, index) => variables[index]!.assign(value));
}

/** Adds the gradient of the L2 penalty to a weight's gradient. */
export function withL2({ gradient, weight, weightDecay }: WeightUpdate): tf.Tensor {
  return weightDecay === 0 ? gradient : tf.add(gradient, tf.mul(weight, weightDecay));
}

/** Sets `average` to `decay * average + (1 - decay) * value`. */
export function moveAverage(average: tf.Variable, value: tf.Tensor, decay: number): void {
  average.assign(tf.add(average, tf.mul(tf.sub(value, average), 1 - decay)));
}
