import type { Builder, Shape, Type } from '@x/graph';
import type { DataType } from '../format/index.ts';

/**
 * Who will run the model. `portable` is for a file that any runtime reads: standard ops in their usual form, and no
 * guards. The others are ONNX Runtime's providers, and keep NaN and errors as `@x/graph` defines them.
 */
export type Target = 'portable' | 'cpu' | 'webgpu';

export type ElementType = keyof typeof DataType;

/** A tensor of ONNX's, which may have a type that graphs lack. */
export interface Tensor {
  /** Its identity. The name changes if it becomes an output. */
  readonly source: {
    name: string;
    /** If it is a literal. */
    values?: ArrayLike<number>;
    /** If it is another tensor in a new shape. */
    reshapes?: Typed;
  };
}

export type Typed = Tensor & Type;

/** A number is an integer attribute; a float is `{ float }`. */
export type Settings = Record<string, number | string | Shape | { float: number }>;

/** Values that must lie from `low` to below `limit`. The model gives their least and greatest. */
export interface Guard {
  low: number;
  limit: number;
  /** None for an index. */
  message?: string;
  origin: string | undefined;
}

export interface Emit extends Builder {
  readonly target: Target;
  /** One ONNX op, with `count` outputs. Another domain than the standard one goes before the name, with a colon. */
  emit(op: string, inputs: Tensor[], settings: Settings, count: number): Tensor[];
  /** An op with one output. */
  one(op: string, inputs: Tensor[], settings?: Settings): Tensor;
  literal(type: ElementType, shape: Shape, values: ArrayLike<number>): Tensor;
  /** A list of int64, as shapes and axes are given. */
  longs(values: Shape): Tensor;
  convert(x: Tensor, to: ElementType): Tensor;
  /** Makes the run fail unless the guard holds for all of `x`. */
  guard(x: Type, guard: Omit<Guard, 'origin'>): void;
}

/** Gives an op's outputs or, for a composite whose definition serves better this time, nothing. */
export type Lowering = (
  e: Emit,
  inputs: never,
  attrs: never,
  result: Type,
) => Tensor | Type | (Tensor | Type)[] | undefined;

export type One = [Typed];
export type Two = [Typed, Typed];
export type Three = [Typed, Typed, Typed];

export const typed = (x: Tensor | Type, shape: Shape, dtype: Type['dtype'] = 'float32'): Typed => ({
  source: (x as Tensor).source,
  shape,
  dtype,
});

/** An op that ONNX has under another name. */
export const named =
  (op: string, settings?: Settings) =>
  (e: Emit, inputs: Typed[]): Tensor =>
    e.one(op, inputs, settings);

/** Uses a lowering for some targets only. */
export const only =
  (targets: Target[], lowering: Lowering): Lowering =>
  (e, ...rest) =>
    targets.includes(e.target) ? lowering(e, ...rest) : undefined;

export function largestDivisor(size: number, limit: number): number {
  let divisor = Math.max(Math.min(size, Math.floor(limit)), 1);
  while (size % divisor) divisor--;
  return divisor;
}
