import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { unrecorded } from '../compile/recording/recording.ts';
import { toNdArray } from '../data/convert.ts';
import { assignArray } from '../models/variable-state.ts';

/** What an optimizer remembers of each weight, by the weight's name. */
export type MomentsState = Record<string, { step: number; slots: Record<string, NdArray> }>;

export interface WeightMoments {
  /** How many updates the weight has had. */
  step: number;
  slots: Map<string, tf.Variable>;
  weight?: tf.Variable;
}

/** Makes a variable of zeros outside any recording, so that making it does not become part of a step's graph. */
export function zerosVariable(shape: readonly number[]): tf.Variable {
  return unrecorded(() => tf.tidy(() => tf.variable(tf.zeros([...shape]), false)));
}

export class Moments {
  /**
   * This counts the times that moments were freed or renamed. It is in the update's cache key, to invalidate old
   * entries.
   */
  version = 0;
  readonly #byName = new Map<string, WeightMoments>();

  of(name: string, weight: tf.Variable): WeightMoments {
    const moments = this.#named(name);
    if (moments.weight === weight) return moments;
    if (moments.weight && !moments.weight.isDisposed) {
      throw new Error(
        `This optimizer already trains another variable named ${name}. ` +
          'Give each model its own optimizer, or tell them apart with a record such as { encoder }.',
      );
    }
    for (const { shape } of moments.slots.values()) checkShape(name, shape, weight);
    moments.weight = weight;
    return moments;
  }

  stateDict(): MomentsState {
    const entries = [...this.#byName].filter(([, { step }]) => step > 0);
    return Object.fromEntries(
      entries.map(([name, { step, slots }]) => [
        name,
        { step, slots: Object.fromEntries([...slots].map(([slot, variable]) => [slot, toNdArray(variable)])) },
      ]),
    );
  }

  checkStateDict(state: MomentsState): void {
    for (const [name, { slots }] of Object.entries(state)) {
      const weight = this.#byName.get(name)?.weight;
      if (weight) for (const { shape } of Object.values(slots)) checkShape(name, shape, weight);
    }
  }

  /** Loads saved moments into the existing variables, because cached graphs refer to those. */
  loadStateDict(state: MomentsState): void {
    for (const [name, moments] of this.#byName) {
      moments.step = 0;
      for (const [slot, variable] of moments.slots) {
        if (!state[name]?.slots?.[slot]) tf.tidy(() => variable.assign(tf.fill(variable.shape, 0, 'float32')));
      }
    }
    for (const [name, { step, slots }] of Object.entries(state)) {
      const moments = Object.assign(this.#named(name), { step });
      for (const [slot, array] of Object.entries(slots)) assignArray(slotOf(moments, slot, array.shape), array);
    }
  }

  /**
   * Follows a change of the model's layers: remaining weights keep their moments under their new names, and the rest
   * are freed.
   */
  follow(before: ReadonlyMap<string, tf.Variable>, after: ReadonlyMap<string, tf.Variable>): void {
    const names = new Map([...after].map(([name, variable]) => [variable, name]));
    const moved = [...this.#byName].filter(
      ([name, { weight }]) => weight && weight === before.get(name) && weight !== after.get(name),
    );
    for (const [name] of moved) this.#byName.delete(name);
    for (const [, moments] of moved) {
      if (names.has(moments.weight!)) this.#byName.set(names.get(moments.weight!)!, moments);
      else tf.dispose([...moments.slots.values()]);
      this.version++;
    }
  }

  dispose(): void {
    this.version++;
    for (const { slots } of this.#byName.values()) tf.dispose([...slots.values()]);
    this.#byName.clear();
  }

  #named(name: string): WeightMoments {
    if (!this.#byName.has(name)) this.#byName.set(name, { step: 0, slots: new Map() });
    return this.#byName.get(name)!;
  }
}

export function slotOf({ slots }: WeightMoments, slot: string, shape: readonly number[]): tf.Variable {
  if (!slots.has(slot)) slots.set(slot, zerosVariable(shape));
  return slots.get(slot)!;
}

function checkShape(name: string, shape: readonly number[], weight: tf.Variable): void {
  if (tf.util.arraysEqual([...shape], weight.shape)) return;
  throw new Error(
    `The optimizer's state for ${name} is [${shape.join(', ')}], but the weight is [${weight.shape.join(', ')}].`,
  );
}
