import * as tf from '@tensorflow/tfjs';
import { wrap } from '../base/patch.ts';
import type { NamedTensor, Slot } from './slot.ts';

interface Optimizer {
  applyGradients(gradients: NamedTensor[] | tf.NamedTensorMap): void;
  setWeights(weights: NamedTensor[]): Promise<void>;
}

/** Slots that came from `setWeights`, and have not yet met their variable. */
const restored = new WeakSet<Slot>();

const variableName = (slot: Slot): string => slot.originalName.slice(0, slot.originalName.lastIndexOf('/'));

/** A second copy of a model in one process has `dense/kernel_1` where the first has `dense/kernel`. */
const withoutCopyNumber = (name: string): string => name.replace(/(\/.*?)(_\d+)+$/, '$1');

/** Stock optimizers find a variable's moments by its place in the list. This lines them up by name for each step. */
export function repairMomentsByName(): void {
  const slotFields = [
    [tf.MomentumOptimizer, ['accumulations']],
    [tf.AdagradOptimizer, ['accumulatedGrads']],
    [tf.AdadeltaOptimizer, ['accumulatedGrads', 'accumulatedUpdates']],
    [tf.AdamOptimizer, ['accumulatedFirstMoment', 'accumulatedSecondMoment']],
    [tf.AdamaxOptimizer, ['accumulatedFirstMoment', 'accumulatedWeightedInfNorm']],
    [tf.RMSPropOptimizer, ['accumulatedMeanSquares', 'accumulatedMoments', 'accumulatedMeanGrads']],
  ] as const;

  for (const [{ prototype }, fields] of slotFields) {
    const optimizer = prototype as unknown as Optimizer & Record<(typeof fields)[number], Slot[]>;
    wrap(
      optimizer,
      'applyGradients',
      (stock) =>
        function (gradients) {
          const names = Array.isArray(gradients) ? gradients.map(({ name }) => name) : Object.keys(gradients);
          const all = fields.map((field) => this[field]);
          const linedUp = all.map((slots) => lineUp(slots, names));
          // The stock step fills the gaps with fresh moments.
          fields.forEach((field, index) => (this[field] = linedUp[index] as Slot[]));
          try {
            stock.call(this, gradients);
          } finally {
            fields.forEach(
              (field, index) => (this[field] = [...new Set([...all[index]!, ...this[field].filter(Boolean)])]),
            );
          }
        },
    );
    wrap(
      optimizer,
      'setWeights',
      (stock) =>
        async function (weights) {
          await stock.call(this, weights);
          for (const slot of fields.flatMap((field) => this[field])) restored.add(slot);
        },
    );
  }
}

function lineUp(slots: Slot[], names: string[]): (Slot | undefined)[] {
  const waiting = slots.filter((slot) => restored.has(slot));
  if (waiting.length > 0) claim(waiting, names, new Set(slots.map(variableName)));
  const byName = new Map(slots.map((slot) => [variableName(slot), slot]));
  return names.map((name) => byName.get(name));
}

/** Gives restored slots the names that their variables have in this process. */
function claim(waiting: Slot[], names: string[], known: Set<string>): void {
  const variables = tf.engine().registeredVariables;
  const listed = new Set(names);
  const strangers = names.filter((name) => !known.has(name));
  const byStem = new Map(strangers.map((name) => [withoutCopyNumber(name), name]));
  const stems = waiting.map((slot) => withoutCopyNumber(variableName(slot)));
  // Where no saved name means anything here, as with a model built anew under automatic names, only the order is left.
  const byOrder =
    strangers.length === waiting.length &&
    waiting.every((slot, index) => !(variableName(slot) in variables) && !byStem.has(stems[index]!));

  waiting.forEach((slot, index) => {
    const saved = variableName(slot);
    const name = listed.has(saved) ? saved : byOrder ? strangers[index] : byStem.get(stems[index]!);
    if (name === undefined) return;
    if (!tf.util.arraysEqual(slot.variable.shape, variables[name]!.shape)) {
      throw new Error(
        `The optimizer's restored state '${slot.originalName}' has shape [${slot.variable.shape}], but variable '${name}' ` +
          `has [${variables[name]!.shape}]. Restore the state that was saved with this model.`,
      );
    }
    if (name !== saved) byStem.delete(stems[index]!);
    slot.originalName = name + slot.originalName.slice(saved.length);
    restored.delete(slot);
  });
}
