import type * as tf from '@tensorflow/tfjs';
import { isObject, show, type Json } from '../json.ts';

/** One output of one call of a layer. */
export class Reference {
  readonly place: [layer: string, call: number, output: number];
  /** Whether it is written as a list, where a nested model's calls may count from 1. */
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
  /** The whole description, for what only some versions write. */
  source: Json;
}

export type Wire = tf.SymbolicTensor;

export const camelCase = (name: string): string =>
  name.replace(/_([a-z\d])/g, (_, letter: string) => letter.toUpperCase());

/** Keras's own rule, by which a `.keras` file names its groups. */
export const snakeCase = (name: string): string =>
  name
    .replace(/\W+/g, '')
    .replace(/(.)([A-Z][a-z]+)/g, '$1_$2')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();

export const mapValues = (object: Json, map: (value: unknown) => unknown): Json =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));

/** Undoes the wrapping of Python's values: tuples, arrays, slices and tensors. */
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
  // Keras exports this one class under another name than it has.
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

/** The items of nested lists and records. As in Keras, a record's go in the order of their keys. */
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
