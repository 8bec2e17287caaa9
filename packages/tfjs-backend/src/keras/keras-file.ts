import type * as tf from '@tensorflow/tfjs';

/** An array in a file. Its size has been checked against the file's, and its values are read only when needed. */
export interface StoredWeight {
  name: string;
  shape: number[];
  read(): Float32Array;
}

/** One of Keras's weights, and the variable that takes its values. */
export interface Slot {
  /** Keras's name, such as `kernel`. */
  name: string;
  variable: tf.LayerVariable;
}

/** A built model, layer or cell, arranged as Keras arranges it. Each file format finds the weights by this tree. */
export interface Part {
  /** Its name in Keras, which may occur in the names of its weights. */
  name: string;
  /** Where a `.keras` file has it within its owner, such as `layers/dense_1` or `cell`. */
  path: string;
  slots: Slot[];
  parts: Part[];
}

/** What the readers of all formats give. */
export interface KerasFile {
  /** The version of Keras that wrote it, such as `3.8.0`. */
  version: string;
  config: unknown;
  weights: StoredWeight[];
  /** Each slot's array, if the file has one. */
  match(model: Part): Map<Slot, StoredWeight | undefined>;
}

/** The slots of a part and of all inside it. A shared layer's come once. */
export function slotsOf(part: Part, found = new Set<Slot>(), seen = new Set<Slot[]>()): Set<Slot> {
  if (seen.has(part.slots)) return found;
  seen.add(part.slots);
  for (const slot of part.slots) found.add(slot);
  for (const inner of part.parts) slotsOf(inner, found, seen);
  return found;
}
