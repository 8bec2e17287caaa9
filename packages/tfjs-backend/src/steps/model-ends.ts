import * as tf from '@tensorflow/tfjs';
import { nearestName } from '@x/options';
import type { AnyModel, OneOrMany } from '../models/model.ts';
import { isByName, isColumn, shapeOf, type BatchPart } from './batch.ts';

/**
 * This matches a name such as `dense_Dense7`, which tfjs makes up for an unnamed layer from a counter of the whole
 * process.
 */
const AUTOMATIC_NAME = /^[a-z0-9_]+_[A-Z][A-Za-z0-9]*\d+$/;

export const listOf = <Value>(part: OneOrMany<Value>): Value[] =>
  Array.isArray(part) || isByName(part) ? Object.values(part) : [part as Value];

/** The values of a list or a record in the order of `names`. A record may leave some out. */
export function inOrder<Value>(
  what: string,
  part: OneOrMany<Value>,
  names: readonly string[],
  end: 'input' | 'output',
): (Value | undefined)[] {
  const ends = (): string => `The model's ${end}s are: ${names.join(', ')}.`;
  if (!isByName(part)) {
    const values = listOf(part);
    if (values.length === names.length) return values;
    throw new TypeError(`${what} must have an entry for each ${end}, but has ${values.length}. ${ends()}`);
  }
  const unknown = Object.keys(part).find((name) => !names.includes(name));
  if (unknown === undefined) return names.map((name) => (Object.hasOwn(part, name) ? part[name] : undefined));
  const nearest = nearestName(unknown, names);
  throw new TypeError(`${what}.${unknown} is for no ${end}. ${nearest ? `Did you mean "${nearest}"? ` : ''}${ends()}`);
}

/** A batch's inputs as the model takes them. A plain function gets them as they are. */
export function inputsFor(model: AnyModel, x: BatchPart): BatchPart {
  if (!(model instanceof tf.LayersModel) || !model.built) return x;
  const names = model.inputs.map(({ sourceLayer }) => sourceLayer.name);
  const columns = inOrder('x', x, names, 'input').map((column, index) => {
    if (!column) throw new TypeError(`The batch has no x.${names[index]}, which is an input of the model.`);
    if (!isColumn(column))
      throw new TypeError(`The input ${names[index]} takes one array, but the batch has several for it.`);
    const [shape, declared] = [shapeOf(column), model.inputs[index]!.shape];
    const fits = (size: number | null, axis: number): boolean => axis === 0 || size == null || size === shape[axis];
    if (shape[0] === 0 || (shape.length === declared.length && declared.every(fits))) return column;
    const cure = names.length > 1 ? 'Check the order of the inputs, or give them by name' : 'Reshape the data';
    throw new TypeError(
      `The input ${names[index]} is declared with shape [${declared.map((size) => size ?? 'null').join(', ')}], ` +
        `but a batch has [${shape.join(', ')}]. ${cure}; declare a size that varies as null.`,
    );
  });
  return isByName(x) ? (columns.length === 1 ? columns[0]! : columns) : x;
}

/** Gives the names of a model's outputs. Outputs without a stable name are called `output0`, `output1` and so on. */
export function outputNamesOf(model: AnyModel, predictions: OneOrMany<unknown>, asked: unknown[] = []): string[] {
  if (isByName(predictions)) return Object.keys(predictions);
  const given = model instanceof tf.LayersModel ? model.outputs.map(({ sourceLayer }) => sourceLayer.name) : [];
  const isAsked = (name: string): boolean => asked.some((part) => isByName(part) && Object.hasOwn(part, name));
  return listOf(predictions).map((_, index) => {
    const name = given[index];
    const lasts = name && given.indexOf(name) === index && (isAsked(name) || !AUTOMATIC_NAME.test(name));
    return lasts ? name : `output${index}`;
  });
}

export function byName<Value>(names: readonly string[], values: readonly Value[]): Record<string, Value> {
  return Object.fromEntries(names.map((name, index) => [name, values[index]!]));
}
