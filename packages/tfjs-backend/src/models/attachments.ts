import type * as tf from '@tensorflow/tfjs';

/** A setting that gives the variable's values their meaning, or another variable that they are no use without. */
type Attachment = number | tf.Variable;

const attachments = new WeakMap<tf.Variable, Record<string, Attachment>>();

/** Has these saved wherever the variable is, as `VARIABLE#NAME`. A state that lacks them still loads. */
export function attach(variable: tf.Variable, byName: Record<string, Attachment>): void {
  attachments.set(variable, { ...attachments.get(variable), ...byName });
}

/** What is attached to the variables and is not one of them itself. */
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
