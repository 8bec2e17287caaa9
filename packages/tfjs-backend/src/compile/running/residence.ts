import type * as tf from '@tensorflow/tfjs';
import type { Session } from './session.ts';

/** Where a variable's current value is: with tfjs, in the session of the graphs that use it, or in both. */
export interface Residence {
  /** The data that tfjs holds for the variable. */
  dataId: object;
  session: Session | undefined;
  /** Whether the session has a newer value than `dataId`. */
  outdated: boolean;
}

export const residences = new WeakMap<tf.Variable, Residence>();

export function residenceOf(variable: tf.Variable): Residence {
  return residences.get(variable)!;
}

/** The variable's data, fetched from its session first if it is newer there. */
export function currentData(variable: tf.Variable): object {
  const residence = residenceOf(variable);
  if (residence.outdated) residence.session!.pull();
  return residence.dataId;
}
