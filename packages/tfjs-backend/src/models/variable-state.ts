import * as tf from '@tensorflow/tfjs';
import { isNdArray, type NdArray } from '@x/collections';
import { toNdArray, toTensor } from '../data/convert.ts';
import type { Weights } from './model.ts';
import { partsOf } from './model-parts.ts';

const MAX_LISTED = 20;

/** Weights as something to put in a checkpoint: copies, by name. */
export interface WeightState {
  stateDict(): Record<string, NdArray>;
  /** Throws, with the names and shapes that differ, if the weights are another model's. */
  checkStateDict(state: Record<string, NdArray>): void;
  loadStateDict(state: Record<string, NdArray>): void;
}

export function weightState(weights: Weights): WeightState {
  // A layer may be replaced after this call.
  const now = (): WeightState => variableState(partsOf(weights).variables);
  now();
  return {
    stateDict: () => now().stateDict(),
    checkStateDict: (state) => now().checkStateDict(state),
    loadStateDict: (state) => now().loadStateDict(state),
  };
}

export function variableState(variables: ReadonlyMap<string, tf.Variable>): WeightState {
  function checkStateDict(state: Record<string, NdArray>): void {
    const problems = Object.keys(state)
      .filter((name) => !variables.has(name))
      .map((name) => `${name} is not in the model`);
    for (const [name, { shape }] of variables) {
      const saved = state[name];
      if (!isNdArray(saved)) problems.push(`${name} [${shape.join(', ')}] is missing`);
      else if (!tf.util.arraysEqual([...saved.shape], shape)) {
        problems.push(`${name} is [${saved.shape.join(', ')}] but [${shape.join(', ')}] in the model`);
      }
    }
    if (problems.length === 0) return;
    const more = problems.length > MAX_LISTED ? `; and ${problems.length - MAX_LISTED} more` : '';
    throw new Error(`These weights are of another model: ${problems.slice(0, MAX_LISTED).join('; ')}${more}.`);
  }
  return {
    stateDict: () => Object.fromEntries([...variables].map(([name, variable]) => [name, toNdArray(variable)])),
    checkStateDict,
    loadStateDict(state) {
      checkStateDict(state);
      for (const [name, variable] of variables) assignArray(variable, state[name]!);
    },
  };
}

export function assignArray(variable: tf.Variable, array: NdArray): void {
  tf.tidy(() => {
    const value = toTensor(array);
    variable.assign(value.dtype === variable.dtype ? value : tf.cast(value, variable.dtype));
  });
}
