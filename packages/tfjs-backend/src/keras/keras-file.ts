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
  /** The part's name in Keras, which may occur in the names of its weights. */
  name: string;
  /** The part's path in a `.keras` file, relative to its parent, such as `layers/dense_1` or `cell`. */
  path: string;
  slots: Slot[];
  parts: Part[];
}

/** The contents of a Keras file, in the same form for every file format. */
export interface KerasFile {
  /** The version of Keras that wrote it, such as `3.8.0`. */
  version: string;
  config: unknown;
  weights: StoredWeight[];
  /** Finds the stored array for each of the model's slots, or undefined where the file has none. */
  match(model: Part): Map<Slot, StoredWeight | undefined>;
}

/** Collects the slots of a part and of all parts inside it, visiting a shared layer only once. */
export function slotsOf(part: Part, found = new Set<Slot>(), seen = new Set<Slot[]>()): Set<Slot> {
  if (seen.has(part.slots)) return found;
  seen.add(part.slots);
  for (const slot of part.slots) found.add(slot);
  for (const inner of part.parts) slotsOf(inner, found, seen);
  return found;
}
