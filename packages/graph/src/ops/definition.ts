import type { Builder, Value } from '../core/builder.ts';
import type { Type } from '../core/graph.ts';

/** An op that every executor must have. It gives the types of its outputs, or throws if the inputs do not fit. */
export type Primitive = (inputs: never, attrs: never) => Type | Type[];

/** An op written in other ops. An executor takes it whole if it has a kernel for it. Its shapes follow from this. */
export type Composite = (b: Builder, inputs: never, attrs: never) => Value | Value[];

export type One = [Value];
export type Two = [Value, Value];
export type Three = [Value, Value, Value];

export function need(holds: boolean, requirement: string): asserts holds {
  if (!holds) throw new RangeError(requirement);
}
