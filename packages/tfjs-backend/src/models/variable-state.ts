import * as tf from '@tensorflow/tfjs';
import { isNdArray, type NdArray } from '@x/collections';
import { checkOptionsObject } from '@x/options';
import { readBack } from '../compile/running/buffers.ts';
import { toNdArray, toTensor } from '../data/convert.ts';
import { attachedTo } from './attachments.ts';
import { hashVariable } from './hash-variable.ts';
import type { Weights } from './model.ts';
import { partsOf } from './model-parts.ts';

const MAX_LISTED = 20;
/** A frozen weight that is left out of a state is stored as its hash, under its name plus this suffix. */
const HASH = '#hash';

const isSameHash = (a: NdArray, b: NdArray): boolean => a.data.join() === b.data.join();

/** A model's weights as a part of a checkpoint. Its state holds copies of them, by name. */
export interface WeightState {
  /** Whether `stateDict` gives copies, which a checkpoint can write while training goes on. */
  readonly givesCopies?: boolean;
  stateDict(): Record<string, NdArray>;
  /** A checkpoint calls this before `stateDict`, to fetch weights that are on a browser's GPU. */
  beforeStateDict?(): Promise<void> | undefined;
  /** Throws, with the names and shapes that differ, if the weights are another model's. */
  checkStateDict(state: Record<string, NdArray>): void;
  loadStateDict(state: Record<string, NdArray>): void;
}

/** The options of `weightState`. */
export interface WeightStateOptions {
  /**
   * Whether to save only a hash of each weight that is frozen now, as long as that weight is unchanged. Such a state
   * loads only into a model that has those same weights already. Default false.
   */
  omitFrozen?: boolean;
}

/** Makes a model's weights a part of a checkpoint. */
export function weightState(weights: Weights, options: WeightStateOptions = {}): WeightState {
  checkOptionsObject('weightState', options, ['omitFrozen']);
  const { omitFrozen = false } = options;
  if (typeof omitFrozen !== 'boolean') throw new TypeError(`omitFrozen must be true or false, not ${omitFrozen}.`);
  const frozen = [...partsOf(weights).variables.values()].filter(({ trainable }) => omitFrozen && !trainable);
  const base = new Map(frozen.map((variable) => [variable, hashVariable(variable)]));
  // The variables are looked up on each use, because a layer may be replaced after this call.
  const now = (): WeightState => variableState(partsOf(weights).variables, base);
  return {
    givesCopies: true,
    beforeStateDict: readBack,
    stateDict: () => now().stateDict(),
    checkStateDict: (state) => now().checkStateDict(state),
    loadStateDict: (state) => now().loadStateDict(state),
  };
}

/**
 * Makes a `WeightState` of these variables. Those that have a hash in `base` are not saved while they still match it.
 */
export function variableState(
  own: ReadonlyMap<string, tf.Variable>,
  base?: ReadonlyMap<tf.Variable, NdArray>,
): WeightState {
  const { settings, companions } = attachedTo(own);
  const variables = new Map([...own, ...companions]);

  function entryOf([name, variable]: [string, tf.Variable]): [string, NdArray] {
    // The hash is computed anew on each save, because weights such as running statistics change without being
    // trainable.
    const hash = base?.has(variable) && hashVariable(variable);
    return hash && isSameHash(hash, base!.get(variable)!) ? [name + HASH, hash] : [name, toNdArray(variable)];
  }

  function checkStateDict(state: Record<string, NdArray>): void {
    const problems = Object.keys(state)
      .filter((name) => !settings.has(name))
      .filter((name) => !variables.has(name) && !(name.endsWith(HASH) && variables.has(name.slice(0, -HASH.length))))
      .map((name) => `${name} is not in the model`);
    for (const [name, value] of settings) {
      const saved = state[name]?.data[0] ?? value;
      if (Math.fround(saved) !== Math.fround(value)) problems.push(`${name} is ${saved} but ${value} in the model`);
    }
    for (const [name, variable] of variables) {
      if (companions.has(name) && !state[name]) continue;
      const { shape } = variable;
      const [saved, hash] = [state[name], state[name + HASH]];
      if (!saved && isNdArray(hash)) {
        if (!isSameHash(hash, hashVariable(variable)))
          problems.push(`${name} was left out as frozen, and differs from that base`);
      } else if (!isNdArray(saved)) problems.push(`${name} [${shape.join(', ')}] is missing`);
      else if (!tf.util.arraysEqual([...saved.shape], shape)) {
        problems.push(`${name} is [${saved.shape.join(', ')}] but [${shape.join(', ')}] in the model`);
      }
    }
    if (problems.length === 0) return;
    const more = problems.length > MAX_LISTED ? `; and ${problems.length - MAX_LISTED} more` : '';
    throw new Error(`These weights are of another model: ${problems.slice(0, MAX_LISTED).join('; ')}${more}.`);
  }
  return {
    stateDict: () =>
      Object.fromEntries([
        ...[...variables].map(entryOf),
        ...[...settings].map(([name, value]) => [name, { data: Float32Array.of(value), shape: [] }]),
      ]),
    checkStateDict,
    loadStateDict(state) {
      checkStateDict(state);
      for (const [name, variable] of variables) if (state[name]) assignArray(variable, state[name]);
    },
  };
}

export function assignArray(variable: tf.Variable, array: NdArray): void {
  tf.tidy(() => {
    const value = toTensor(array);
    variable.assign(value.dtype === variable.dtype ? value : tf.cast(value, variable.dtype));
  });
}
