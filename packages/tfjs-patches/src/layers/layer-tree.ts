import * as tf from '@tensorflow/tfjs';

type Layer = tf.layers.Layer;

/** The private parts of every layer. */
export interface LayerInternals {
  trainable_: boolean;
  _trainableWeights: tf.LayerVariable[];
  _nonTrainableWeights: tf.LayerVariable[];
  _losses: (() => tf.Scalar)[];
  addWeight(...args: unknown[]): tf.LayerVariable;
  disposeWeights(): number;
}

export const internals = (layer: Layer): LayerInternals => layer as unknown as LayerInternals;

/** The base class of models, which tfjs does not export. */
export const containerPrototype = Object.getPrototypeOf(tf.LayersModel.prototype) as tf.LayersModel;

export const isModel = (layer: Layer): layer is tf.LayersModel => layer instanceof tf.LayersModel;

/** The layers of a model and of the models inside it that are no models themselves. */
export const leaves = (layer: Layer): Layer[] => (isModel(layer) ? layer.layers.flatMap(leaves) : [layer]);

/** How many arrays, plain objects or Maps may lie between a layer and a sub-layer. */
const MAX_NESTING = 3;

function collectLayers(
  entries: Iterable<[unknown, unknown]>,
  prefix: string,
  depth: number,
  found: [string, Layer][],
): void {
  for (const [key, value] of entries) {
    if (typeof value !== 'object' || value === null) continue;
    if (value instanceof tf.layers.Layer) found.push([`${prefix}${key}`, value]);
    else if (depth < MAX_NESTING) collectLayers(entriesOf(value), `${prefix}${key}.`, depth + 1, found);
  }
}

function entriesOf(value: object): Iterable<[unknown, unknown]> {
  // A table of numbers or words can be long, and is known by its first item.
  if (Array.isArray(value)) return typeof value[0] === 'number' || typeof value[0] === 'string' ? [] : value.entries();
  if (value instanceof Map) return value.entries();
  return Object.getPrototypeOf(value) === Object.prototype ? Object.entries(value) : [];
}

function heldLayers(layer: Layer): [string, Layer][] {
  const found: [string, Layer][] = [];
  collectLayers(isModel(layer) ? layer.layers.entries() : Object.entries(layer), '', 0, found);
  return found;
}

/** The layers directly inside `layer`, each with the path of the field that holds it. A link back to its owner is not one. */
export function subLayers(layer: Layer): [path: string, layer: Layer][] {
  if (isModel(layer)) return heldLayers(layer);
  const owns = (other: Layer): boolean =>
    (isModel(other) || other.id <= layer.id) && heldLayers(other).some(([, held]) => held === layer);
  return heldLayers(layer).filter(([, other]) => !owns(other));
}

/** `layer` and all layers inside it, owners first, each once. */
export function family(layer: Layer, found = new Set<Layer>()): Set<Layer> {
  found.add(layer);
  for (const [, inner] of subLayers(layer)) if (!found.has(inner)) family(inner, found);
  return found;
}

const entered = new Set<Layer>();

/** What the sub-layers give for `read`, each item once. It ends also where layers hold each other in a ring. */
export function gather<T>(layer: Layer, own: T[], read: (inner: Layer) => T[]): T[] {
  if (entered.has(layer)) return [];
  entered.add(layer);
  try {
    return [...new Set([...own, ...subLayers(layer).flatMap(([, inner]) => read(inner))])];
  } finally {
    entered.delete(layer);
  }
}
