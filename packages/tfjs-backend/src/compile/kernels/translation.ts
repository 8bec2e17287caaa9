// The files of this folder are tables that translate each kernel of tfjs into the ops of a graph.
import type * as tf from '@tensorflow/tfjs';
import type { Builder, DType, Value } from '@x/graph';

export interface Translator extends Builder {
  /** Feeds a kernel's numeric setting, so that it can change from call to call without a new graph. */
  number(value: number, dtype?: DType): Value;
}

/** Writes one kernel of tfjs as ops of a graph. Its inputs come by the kernel's own names for them, or as a list. */
export type Translation = (b: Translator, inputs: never, attrs: never) => Value | Value[];

export type Named<Name extends string> = Record<Name, Value>;
export type X = Named<'x'>;

/**
 * Turns an `axis` attribute into a list of axes from 0. No axis means all of them, and negative ones count from the
 * end.
 */
export function axesOf(
  axis: number | readonly number[] | null | undefined,
  { shape }: Value,
  rank = shape.length,
): number[] {
  return (axis == null ? [...shape.keys()] : [axis].flat()).map((each) => (each < 0 ? each + rank : each));
}

export const axisOf = (axis: number, x: Value, rank?: number): number => axesOf(axis, x, rank)[0]!;

export type Translations = Partial<Record<Extract<(typeof tf)[keyof typeof tf], string>, Translation>>;
