import * as tf from '@tensorflow/tfjs';
import { asFloat, untaped, watchingKernels, type KernelListener } from '@x/tfjs-patches/internal';
import type { Activation } from '../compile/logits.ts';
import { Counts } from './counts.ts';

/** One call of one of our losses. It tells a step about the loss even where the user's own function has wrapped it. */
export interface LossCall {
  predictions: tf.Tensor;
  targets: tf.Tensor;
  result: tf.Tensor;
  /** The activation with which the loss turns logits into probabilities, if it takes logits. */
  activation: Activation | undefined;
  /** Whether the predictions are logits. It is false if the model has applied the activation itself. */
  areLogits: boolean;
  ignoreIndex: number | undefined;
  isSum: boolean;
  /** The denominator of the loss's mean, if that is not the number of rows. */
  weight?: tf.Scalar | undefined;
  /** Whether `weight` comes from the loss's own options, such as `ignoreIndex`, and not only from sample weights. */
  hasOwnWeight: boolean;
}

const RESHAPING = new Set<string>([tf.Identity, tf.Reshape, tf.ExpandDims]);
const ADDING = new Set<string>([tf.Add, tf.AddN]);
const COMBINING = new Set<string>([...ADDING, tf.Sub, tf.Multiply, tf.RealDiv]);

let current: { calls: LossCall[]; wantsWeight: boolean } | undefined;
let isPartOfUpdate = false;

export function noteLossCall(call: LossCall, weigh: (() => tf.Scalar) | undefined): void {
  // The weight is kept, since a `tidy` in the user's loss function would otherwise free it.
  current?.calls.push(current.wantsWeight && weigh ? { ...call, weight: tf.keep(weigh()) } : call);
}

/**
 * Runs a loss function, and gives its result and the calls that it made of our losses. `final` is the call whose result
 * it returned, unchanged or as a scaled mean, if there is one.
 */
export function withLossCalls(
  run: () => tf.Tensor,
  rows: number,
  wantsWeight: boolean,
): { result: tf.Tensor; calls: LossCall[]; final: LossCall | undefined } {
  const [outer, { calls }] = [current, (current = { calls: [] as LossCall[], wantsWeight })];
  /** This maps each reshaped tensor to the tensor that it was made from. */
  const sources = new Map<tf.Tensor, tf.Tensor>();
  const sourceOf = (tensor: tf.Tensor): tf.Tensor => sources.get(tensor) ?? tensor;
  const callOf = (result: tf.Tensor): LossCall | undefined => calls.find((call) => call.result === sourceOf(result));
  /** These tensors are a summed loss that was scaled or added to, so it is unclear whether they are sums or means. */
  const unclear = new Set<tf.Tensor>();
  const isUnclear = (tensor: tf.Tensor): boolean => unclear.has(sourceOf(tensor));
  const isSummed = (tensor: tf.Tensor): boolean => callOf(tensor)?.isSum || isUnclear(tensor);
  const counts = new Counts();
  /** A sum that is divided by a count is a mean, and the count is its weight. Any other divisor only scales it. */
  const noteQuotient = (divisor: tf.Tensor, result: tf.Tensor): void => {
    const sums = calls.filter((call) => call.isSum);
    const count = counts.of(divisor, [[rows], ...sums.map(({ predictions }) => predictions.shape)]);
    if (!count) return void unclear.add(result);
    const weight = untaped(() => tf.keep(tf.reshape<tf.Rank.R0>(asFloat(count), [])));
    calls.push({ ...sums.at(-1)!, result, isSum: false, weight, hasOwnWeight: true });
  };
  const follow: KernelListener = (kernel, inputs, _attrs, [output]) => {
    const operands = Object.values(inputs);
    counts.note(kernel, operands, output!);
    if (RESHAPING.has(kernel)) return void sources.set(output!, sourceOf(operands[0]!));
    const terms = operands.map(callOf);
    const [only, ...others] = terms.filter((call) => call !== undefined);
    // Adding losses with `reduction: 'sum'` gives a sum again, which must not be averaged over batches or ranks.
    if (ADDING.has(kernel) && terms.every((call) => call?.isSum))
      calls.push({ ...only!, result: output!, weight: undefined });
    else if (operands.some(isSummed)) {
      if (wantsWeight && kernel === tf.RealDiv && !isSummed(inputs.b!)) noteQuotient(inputs.b!, output!);
      else unclear.add(output!);
    } else if (only && others.length === 0 && COMBINING.has(kernel) && output!.rank === 0) {
      // A mean keeps its denominator if it is scaled, or if a penalty is added to it.
      if (kernel !== tf.RealDiv || callOf(inputs.a!)) calls.push({ ...only, result: output! });
    }
  };
  try {
    const result = watchingKernels(follow, run);
    if (isPartOfUpdate && wantsWeight && isUnclear(result)) {
      throw new TypeError(
        "The loss scales a loss with reduction: 'sum', or adds another term to it, so accumulated batches and ranks " +
          'cannot tell whether to add it up or to average it. Return only sums, or make a mean: divide by ' +
          "this batch's own count, as in .div(predictions.shape[0]) or .div(mask.sum()), and scale the result.",
      );
    }
    for (const call of calls) call.result = sourceOf(call.result);
    const final = callOf(result);
    const weight = final?.weight && untaped(() => tf.clone(final.weight!));
    const seen = calls.map((call) => ({
      ...call,
      predictions: sourceOf(call.predictions),
      targets: sourceOf(call.targets),
    }));
    return { result, calls: seen, final: final && { ...final, weight } };
  } finally {
    current = outer;
    for (const { weight } of calls) weight?.dispose();
  }
}

/** Runs a loss, and lets it know through `isAccumulating` whether other batches or ranks go into the same update. */
export function asPartOfUpdate<Result>(isPart: boolean, run: () => Result): Result {
  const outer = isPartOfUpdate;
  isPartOfUpdate = isPart;
  try {
    return run();
  } finally {
    isPartOfUpdate = outer;
  }
}

export const isAccumulating = (): boolean => isPartOfUpdate;
