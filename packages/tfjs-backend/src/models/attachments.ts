import type * as tf from '@tensorflow/tfjs';

/**
 * Something that must be saved with a variable: a setting such as LoRA's alpha, or another variable that it depends on.
 */
type Attachment = number | tf.Variable;

const attachments = new WeakMap<tf.Variable, Record<string, Attachment>>();

/** Attaches values to a variable, to be saved with it as `VARIABLE#NAME`. A state that lacks them still loads. */
export function attach(variable: tf.Variable, byName: Record<string, Attachment>): void {
  attachments.set(variable, { ...attachments.get(variable), ...byName });
}

/** Collects the attachments of these variables, except those that are among the variables themselves. */
export function attachedTo(variables: ReadonlyMap<string, tf.Variable>): {
  settings: Map<string, number>;
  companions: Map<string, tf.Variable>;
} {
  const own = new Set(variables.values());
  const found = { settings: new Map<string, number>(), companions: new Map<string, tf.Variable>() };
  for (const [name, variable] of variables) {
    for (const [key, value] of Object.entries(attachments.get(variable) ?? {})) {
      if (typeof value === 'number') found.settings.set(`${name}#${key}`, value);
      else if (!own.has(value)) found.companions.set(`${name}#${key}`, value);
    }
  }
  return found;
}
