import * as tf from '@tensorflow/tfjs';
import { isFunctionModel, isLayer, type Weights } from './model.ts';

/**
 * This matches a name such as `dense_Dense7`, which tfjs makes up for an unnamed layer from a counter of the whole
 * process.
 */
const AUTOMATIC_NAME = /(?<=^|\/|forward_|backward_)([a-z0-9_]+?)_[A-Z][A-Za-z0-9]*?(\d+)(?=\/|$)/g;

/**
 * Gives the variables under stable names, which do not depend on what else the process has built or on what is frozen.
 * For example, `dense_2/kernel` belongs to the model's second dense layer.
 */
export function namedVariables(weights: Weights): Map<string, tf.Variable> {
  const named = new Map<string, tf.Variable>();
  const seen = new Set<tf.Variable>();
  for (const [name, variable] of walk(weights, '').entries) {
    if (seen.has(variable)) continue;
    seen.add(variable);
    let unique = name;
    for (let count = 2; named.has(unique); count++) unique = `${name}_${count}`;
    named.set(unique, variable);
  }
  return named;
}

/** Lists the layers inside `weights`, whose constraints and regularizers a step must apply. */
export function layersOf(weights: Weights): tf.layers.Layer[] {
  return walk(weights, '').layers;
}

type Found = { entries: [string, tf.Variable][]; layers: tf.layers.Layer[] };

function walk(weights: Weights, path: string, found: Found = { entries: [], layers: [] }): Found {
  const within = (name: string): string => (path && name ? `${path}/${name}` : path || name);
  if (weights instanceof tf.Variable) found.entries.push([path || weights.name, weights]);
  else if (isLayer(weights)) {
    found.layers.push(weights);
    for (const [name, variable] of layerVariables(weights)) found.entries.push([within(name), variable]);
  } else if (isFunctionModel(weights)) walk(weights.variables, path, found);
  else if (Array.isArray(weights)) {
    weights.forEach((part: Weights, index) => {
      // tfjs numbers unnamed variables across the whole process, so only such a variable's index in the list is a
      // stable name.
      const hasName = part instanceof tf.Variable && !/^\d+$/.test(part.name);
      walk(part, within(hasName ? part.name : String(index)), found);
    });
  } else if (typeof weights === 'object' && weights !== null && !(weights instanceof tf.Tensor)) {
    for (const [name, part] of Object.entries(weights)) walk(part, within(name), found);
  } else throw new TypeError(`${path || 'The model'} is not a model, a layer or a tf.variable.`);
  return found;
}

function layerVariables(layer: tf.layers.Layer): [string, tf.Variable][] {
  if (layer instanceof tf.Sequential && !layer.built) layer.build();
  const weights = layer.weights.toSorted((a, b) => a.id - b.id);
  const renamed = new Map<string, string>();
  const counts = new Map<string, number>();
  const automatic = weights.flatMap(({ originalName }) => [...originalName.matchAll(AUTOMATIC_NAME)]);
  for (const [name, kind] of automatic.sort((a, b) => Number(a[2]) - Number(b[2]))) {
    if (renamed.has(name)) continue;
    counts.set(kind!, (counts.get(kind!) ?? 0) + 1);
    renamed.set(name, `${kind}_${counts.get(kind!)}`);
  }
  return weights.map((weight) => [
    weight.originalName.replace(AUTOMATIC_NAME, (name) => renamed.get(name)!),
    weight.read() as tf.Variable,
  ]);
}
