import { isNdArray, type NdArray } from '@x/collections';
import { describeType, isPlainObject, listSome } from '../values.ts';

export type Weights = Record<string, NdArray>;

/** How a set of weights differs from a model's. */
export interface WeightDifferences {
  /** The model's weights that were not given. */
  missing: string[];
  /** Given weights that the model lacks. */
  unexpected: string[];
  /** Weights with the right name and another shape. */
  mismatched: { name: string; expected: readonly number[]; actual: readonly number[] }[];
}

export type Shapes = ReadonlyMap<string, readonly number[]>;

export const isWeights = (value: unknown): value is Weights =>
  isPlainObject(value) && Object.values(value).every(isNdArray);

export function asWeights(what: string, value: unknown): Weights {
  if (isWeights(value)) return value;
  const stray = isPlainObject(value) && Object.keys(value).find((name) => !isNdArray(value[name]));
  const found = stray ? `"${stray}" is something else` : `it is ${describeType(value)}`;
  throw new TypeError(`${what} must map names to NdArrays, as a checkpoint's state.model does, but ${found}.`);
}

export const shapesOf = (weights: Weights): Shapes =>
  new Map(Object.entries(weights).map(([name, { shape }]) => [name, shape]));

export function compareShapes(model: Shapes, given: Shapes): WeightDifferences {
  return {
    missing: [...model.keys()].filter((name) => !given.has(name)),
    unexpected: [...given.keys()].filter((name) => !model.has(name)),
    mismatched: [...model].flatMap(([name, expected]) => {
      const actual = given.get(name);
      return actual && actual.join() !== expected.join() ? [{ name, expected, actual }] : [];
    }),
  };
}

export function checkShapes(model: Shapes, given: Shapes): void {
  const { missing, unexpected, mismatched } = compareShapes(model, given);
  const show = (shape: readonly number[] | undefined): string => `[${shape!.join(', ')}]`;
  const groups = [
    mismatched.map(({ name, expected, actual }) => `${name} is ${show(actual)}, but ${show(expected)} in the model`),
    missing.map((name) => `${name} ${show(model.get(name))} is missing`),
    unexpected.map((name) => `${name} ${show(given.get(name))} is not in the model`),
  ].filter((lines) => lines.length > 0);
  if (groups.length === 0) return;
  throw new Error(
    `The weights are of another model:\n  ${groups.map((lines) => listSome(lines, '\n  ')).join('\n  ')}\n` +
      'Build the same model, or take what fits with loadWeights(model, weights, { matchingOnly: true }).',
  );
}
