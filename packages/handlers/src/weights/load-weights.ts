import type { NdArray, TypedArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { dtypeOf } from '../safetensors/dtypes.ts';
import { checkStateful, type Stateful } from '../stateful.ts';
import { asWeights, checkShapes, compareShapes, shapesOf, type WeightDifferences } from './compare-weights.ts';

export interface LoadWeightsOptions {
  /** Load the weights whose name and shape match and leave the others as they are, as for fine-tuning. */
  matchingOnly?: boolean;
}

/** What `loadWeights` took and what it skipped. */
export interface LoadWeightsReport extends WeightDifferences {
  /** The names of the weights that were loaded. */
  loaded: string[];
}

/** Gives `given` the element type of the model's own array. Floats may round; integers must fit. */
function convertLike(name: string, given: NdArray, own: NdArray): NdArray {
  const dtype = dtypeOf(own.data)!;
  if (dtypeOf(given.data) === dtype) return given;
  const data = new (own.data.constructor as new (values: ArrayLike<number>) => TypedArray)(given.data);
  const lost = dtype.startsWith('F')
    ? data.findIndex((value, i) => Number.isFinite(value) !== Number.isFinite(given.data[i]))
    : data.findIndex((value, i) => value !== given.data[i]);
  if (lost < 0) return { data, shape: given.shape };
  throw new RangeError(`Weight ${name} holds ${given.data[lost]}, which does not fit the model's ${dtype}.`);
}

/**
 * Loads weights by name into a model whose state dict maps names to NdArrays.
 * Weights of another model are refused, with the names and shapes that differ, before anything changes.
 */
export function loadWeights(model: Stateful, weights: unknown, options: LoadWeightsOptions = {}): LoadWeightsReport {
  checkOptionNames('loadWeights', options, ['matchingOnly']);
  checkStateful('The model', model);
  const given = { ...asWeights('The weights', weights) };
  const own = { ...asWeights("The model's state dict", model.stateDict()) };
  // A hash stands for a frozen weight that the model must have already. The model checks that.
  for (const name of Object.keys(own)) {
    // What is saved beside a weight, such as a LoRA adapter's alpha, is not in every file.
    if (/#(?!hash$)/.test(name) && !Object.hasOwn(given, name)) delete own[name];
    if (!Object.hasOwn(given, `${name}#hash`)) continue;
    own[`${name}#hash`] = given[`${name}#hash`]!;
    delete own[name];
  }
  const differences = compareShapes(shapesOf(own), shapesOf(given));
  const skipped = new Set([...differences.missing, ...differences.mismatched.map(({ name }) => name)]);
  const loaded = Object.keys(own).filter((name) => !skipped.has(name));
  // Fine-tuning from no weights at all is never what was meant.
  if (!options.matchingOnly || loaded.length === 0) checkShapes(shapesOf(own), shapesOf(given));

  const converted = loaded.map((name) => [name, convertLike(name, given[name]!, own[name]!)]);
  const merged: unknown = { ...own, ...Object.fromEntries(converted) };
  model.checkStateDict?.(merged);
  model.loadStateDict(merged);
  return { loaded, ...differences };
}
