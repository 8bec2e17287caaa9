import * as tf from '@tensorflow/tfjs';
import { checkedShape } from '../core/limits.ts';
import { Body, type Literal } from '../core/network.ts';
import { dtypeOf } from '../core/types.ts';
import type { Value } from '../core/value.ts';

/** A value, or a sequence of them. */
export type Held = Value | { items: Value[] };
export type Result = Held | tf.Tensor;

export interface Context {
  opset: number;
  training: boolean;
  /** How many outputs the node has. */
  outputs: number;
  runBody(body: Body, inputs: Held[]): Held[];
}

/** What an attribute may be, and what it is if a node leaves it out. */
export interface Attribute<Type> {
  accepts(value: unknown): boolean;
  fallback?: Type;
  isRequired?: boolean;
}

export interface Operator {
  /** The fewest inputs and the most. */
  inputs: readonly [number, number];
  /** The most outputs. */
  outputs: number;
  /** The first opset in which it means what `run` does. */
  since: number;
  attributes: Record<string, Attribute<unknown>>;
  run(inputs: (Held | undefined)[], attrs: Record<string, unknown>, context: Context): Result | Result[];
}

type Declared = Record<string, number | Attribute<unknown>>;
type Given<Attrs> = { [Name in keyof Attrs]: Attrs[Name] extends Attribute<infer Type> ? Type : number };
export type Inputs = [Value, Value, Value, ...(Value | undefined)[]];

/** An entry of the table. An attribute that is declared by a number takes any number, and has that default. */
export function operator<Attrs extends Declared, In = Inputs>(
  inputs: number | [number, number],
  declared: Attrs,
  run: (inputs: In, attrs: Given<Attrs>, context: Context) => Result | Result[],
  { outputs = 1, since = 1 } = {},
): Operator {
  const attributes = Object.entries(declared).map(([name, each]) => [
    name,
    typeof each === 'number' ? { ...number, fallback: each } : each,
  ]);
  return {
    inputs: typeof inputs === 'number' ? [inputs, inputs] : inputs,
    outputs,
    since,
    attributes: Object.fromEntries(attributes),
    run: run as Operator['run'],
  };
}

const isListOf = (value: unknown, accepts: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(accepts);

export const number: Attribute<number | undefined> = { accepts: (value) => typeof value === 'number' };
export const integer: Attribute<number | undefined> = { accepts: Number.isInteger };
export const integers: Attribute<number[] | undefined> = { accepts: (value) => isListOf(value, Number.isInteger) };
export const text: Attribute<string | undefined> = { accepts: (value) => typeof value === 'string' };
export const tensor: Attribute<Literal | undefined> = {
  accepts: (value) => Object.hasOwn(value as object, 'elements'),
};
export const body: Attribute<Body> = { accepts: (value) => value instanceof Body, isRequired: true };
export const elementType: Attribute<number | undefined> = {
  accepts: (value) => dtypeOf(value as number) !== undefined,
};

/** The first is the default. */
export const oneOf = <const Choice>(...choices: Choice[]): Attribute<Choice> => ({
  accepts: (value) => choices.includes(value as Choice),
  fallback: choices[0]!,
});

export const listOf = <const Choice>(...choices: Choice[]): Attribute<Choice[] | undefined> => ({
  accepts: (value) => isListOf(value, oneOf(...choices).accepts),
});

export const required = <Type>(attribute: Attribute<Type | undefined>): Attribute<Type> => ({
  accepts: attribute.accepts,
  isRequired: true,
});

export function need(holds: unknown, requirement: string): asserts holds {
  if (!holds) throw new RangeError(requirement);
}

export const int = (value: number): tf.Tensor => tf.scalar(value, 'int32');

/** 0, 1, 2 and so on, along one of `rank` axes. */
export function iota(size: number, axis = 0, rank = 1): tf.Tensor {
  const shape = checkedShape(Array<number>(rank).fill(1).with(axis, size));
  return size === 0 ? tf.zeros(shape, 'int32') : tf.reshape(tf.range(0, size, 1, 'int32'), shape);
}

export function broadcast(x: tf.Tensor, shape: number[]): tf.Tensor {
  return checkedShape(shape).includes(0) ? tf.zeros(shape, x.dtype) : tf.broadcastTo(x, shape);
}

/** `size` places along one axis, from `start` on. */
export function narrow(x: tf.Tensor, axis: number, start: number, size: number): tf.Tensor {
  if (size === x.shape[axis]) return x;
  return tf.slice(x, x.shape.map(() => 0).with(axis, start), x.shape.with(axis, size));
}
