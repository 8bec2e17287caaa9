import type { Builder, Elements, Shape, Type } from '@x/graph';
import type { Settings } from '../library/signatures.ts';

/** A tensor of TensorFlow's, which may have a type that graphs lack. Each emitter knows it by a `source` of its own. */
export interface Tensor {
  code: number;
  source: unknown;
}

export type Typed = Tensor & Type;

export interface Emit extends Builder {
  /** One TensorFlow op. The attributes that follow from the inputs are filled in. */
  emit(op: string, inputs: (Tensor | Tensor[])[], settings?: Settings): Tensor[];
  /** Its first output. */
  one(op: string, inputs: (Tensor | Tensor[])[], settings?: Settings): Tensor;
  literal(type: Type, elements: Elements): Tensor;
  ints(values: number | Shape, shape?: Shape): Tensor;
  /** `change` of the inputs if the scalar `condition` holds. Otherwise the first input, at no cost. */
  when(condition: Tensor, inputs: Tensor[], change: (inputs: Tensor[]) => Tensor): Tensor;
}

/** Gives an op's outputs or, for a composite whose definition serves better this time, nothing. */
export type Lowering = (e: Emit, inputs: never, attrs: never, result: Type) => Tensor | Tensor[] | undefined;

export type One = [Typed];
export type Two = [Typed, Typed];
export type Three = [Typed, Typed, Typed];

/** An op that TensorFlow has under another name. */
export const named =
  (op: string) =>
  (e: Emit, inputs: Typed[]): Tensor[] =>
    e.emit(op, inputs);
