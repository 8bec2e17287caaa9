import { allocate, type Elements } from '../core/executor.ts';
import type { DType, Type } from '../core/graph.ts';
import type { Shape } from '../core/shapes.ts';

export interface Sample extends Type {
  elements: Elements;
}

/** Makes a sample of a shape. */
export type Make = (...shape: number[]) => Sample;

let phase = 0;

function sample(dtype: DType, shape: Shape, value: (wave: number, index: number) => number): Sample {
  const [elements, start] = [allocate({ dtype, shape }), ++phase];
  elements.forEach(
    (_, index) => (elements[index] = value(Math.sin(0.37 * index * index + index + 1.7 * start), index)),
  );
  return { dtype, shape, elements };
}

export const floats = (...shape: number[]): Sample => sample('float32', shape, (wave) => 1.5 * wave);
export const positives = (...shape: number[]): Sample => sample('float32', shape, (wave) => 0.5 + 0.4 * wave);
export const zeroOrOne = (...shape: number[]): Sample => sample('float32', shape, (wave) => Number(wave > -0.4));
export const flags = (...shape: number[]): Sample => sample('bool', shape, (wave) => Number(wave > 0));
export const complexes = (...shape: number[]): Sample => sample('complex64', shape, (wave) => wave);
/** Small, and never 0. */
export const integers = (...shape: number[]): Sample => sample('int32', shape, (wave) => Math.round(7 * wave) || 3);
export const words = (...shape: number[]): Sample => sample('int32', shape, (wave) => wave * 2 ** 31);
export const below = (limit: number, ...shape: number[]): Sample =>
  sample('int32', shape, (wave) => Math.floor(Math.abs(wave) * 1000) % limit);
export const exactly = (values: number[], shape: Shape = [values.length], dtype: DType = 'float32'): Sample =>
  sample(dtype, shape, (_, index) => values[index]!);
export const scalar = (value: number): Sample => exactly([value], []);

/** Floats with one value, such as NaN, at every seventh place from `first` on. */
export const withSome = (special: number, first: number, ...shape: number[]): Sample =>
  sample('float32', shape, (wave, index) => (index % 7 === first ? special : wave));

/** Floats with one NaN. */
export const withNaN = (place: number, ...shape: number[]): Sample =>
  sample('float32', shape, (wave, index) => (index === place ? NaN : wave));

const EDGES = [NaN, Infinity, -Infinity, 0, 1, -1, 0.5, -2.5, 7];

/** Long enough to go through both a kernel's vector loop and its tail. */
export const edges = (): Sample => exactly([...EDGES, ...EDGES, ...EDGES, ...EDGES]);

/** Two inputs that pair each edge with each. */
export const edgePairs = (): Sample[] => [exactly(EDGES, [EDGES.length, 1]), exactly(EDGES)];
