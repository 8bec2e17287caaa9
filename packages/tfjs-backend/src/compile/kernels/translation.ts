import type * as tf from '@tensorflow/tfjs';
import type { Builder, DType, Value } from '@x/graph';

export interface Translator extends Builder {
  /** A setting that may change from call to call without making another graph. */
  number(value: number, dtype?: DType): Value;
}

/** A kernel of tfjs in the ops of a graph. The inputs have the kernel's names, or are a list. */
export type Translation = (b: Translator, inputs: never, attrs: never) => Value | Value[];

export type Named<Name extends string> = Record<Name, Value>;
export type X = Named<'x'>;

/** Axes, which may be left out or count from the end, as a list that counts from the start. */
export function axesOf(
  axis: number | readonly number[] | null | undefined,
  { shape }: Value,
  rank = shape.length,
): number[] {
  return (axis == null ? [...shape.keys()] : [axis].flat()).map((each) => (each < 0 ? each + rank : each));
}

export const axisOf = (axis: number, x: Value, rank?: number): number => axesOf(axis, x, rank)[0]!;

export type Translations = Partial<Record<Extract<(typeof tf)[keyof typeof tf], string>, Translation>>;
