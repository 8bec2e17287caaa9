import type * as tf from '@tensorflow/tfjs';
import { isObject, show, type Json } from '../json.ts';

/** One output of one call of a layer. */
export class Reference {
  readonly place: [layer: string, call: number, output: number];
  /** Whether the file writes the reference as a list. In that form, a nested model's calls may count from 1. */
  readonly isList: boolean;

  constructor(place: unknown[], isList: boolean) {
    this.place = place.slice(0, 3) as Reference['place'];
    this.isList = isList;
  }
}

/** The arguments of one call. A tensor among them is first a `Reference`, and then a symbolic tensor. */
export interface Call {
  args: unknown[];
  kwargs: Json;
}

/** A model, a layer, a cell or an operation, as all versions of Keras describe one. */
export interface Entry {
  className: string;
  name: string;
  config: Json;
  /** The raw description, which has fields that only some versions of Keras write. */
  source: Json;
}

export type Wire = tf.SymbolicTensor;

export const camelCase = (name: string): string =>
  name.replace(/_([a-z\d])/g, (_, letter: string) => letter.toUpperCase());

/** Converts to snake case exactly as Keras does, because a `.keras` file names its HDF5 groups that way. */
export const snakeCase = (name: string): string =>
  name
    .replace(/\W+/g, '')
    .replace(/(.)([A-Z][a-z]+)/g, '$1_$2')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();

export const mapValues = (object: Json, map: (value: unknown) => unknown): Json =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));

/** Decodes the `{ class_name, config }` objects in which Keras serializes tuples, arrays, slices and tensors. */
export function unwrap(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrap);
  if (!isObject(value)) return value;
  const config = isObject(value.config) ? value.config : {};
  switch (value.class_name) {
    case '__tuple__':
    case '__numpy__':
    case '__tensor__':
    case 'TensorShape':
      return unwrap(value.items ?? config.value ?? value.config);
    case '__slice__':
      return unwrap(config);
    case '__ellipsis__':
      return 'ellipsis';
    case '__keras_tensor__':
      return new Reference([config.keras_history].flat(), false);
    default:
      return mapValues(value, unwrap);
  }
}

export function entryFrom(source: unknown): Entry {
  // The earliest versions give a sequential model's layers as its configuration.
  const config = isObject(source) && (Array.isArray(source.config) ? { layers: source.config } : source.config);
  if (!isObject(source) || typeof source.class_name !== 'string' || !isObject(config)) {
    throw new Error(`${show(source)} is no description of a layer.`);
  }
  // Keras exports GroupedQueryAttention as GroupQueryAttention, so a file may have either name.
  const className = source.class_name
    .split('>')
    .at(-1)!
    .replace(/^GroupQueryAttention$/, 'GroupedQueryAttention');
  const name = source.name ?? config.name ?? snakeCase(className);
  if (typeof name !== 'string') throw new Error(`${show(name)} is no name for a layer.`);
  return { className, name, config, source };
}

const isListReference = (value: unknown): value is unknown[] =>
  Array.isArray(value) && typeof value[0] === 'string' && typeof value[1] === 'number' && value.length >= 3;

/** Finds the references that are written as lists, such as `["dense", 0, 0]`. */
export function withReferences(value: unknown): unknown {
  if (isListReference(value)) return value[0] === '_CONSTANT_VALUE' ? value[2] : new Reference(value, true);
  if (Array.isArray(value)) return value.map(withReferences);
  return isObject(value) && !(value instanceof Reference) ? mapValues(value, withReferences) : value;
}

/** Flattens nested lists and records. As in Keras, a record's values are sorted by their keys. */
export function leaves(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(leaves);
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return [value];
  return Object.keys(value)
    .sort()
    .flatMap((key) => leaves(value[key]));
}

export function callsOf({ source: { inbound_nodes: nodes = [] }, name }: Entry): Call[] {
  if (!Array.isArray(nodes)) throw new Error(`The inputs of ${show(name)} are no list.`);
  return nodes.map((node: unknown): Call => {
    if (isObject(node) && Array.isArray(node.args))
      return { args: node.args, kwargs: isObject(node.kwargs) ? node.kwargs : {} };
    // Keras 2 lists the tensors of the first argument, and repeats the keywords with each.
    const places = isListReference(node)
      ? [node]
      : Object.values(node ?? []).flatMap((item) => (isListReference(item) ? [item] : item));
    const kwargs = withReferences(places[0]?.[3]);
    return { args: [withReferences(node)], kwargs: isObject(kwargs) ? kwargs : {} };
  });
}
