import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { asFloat, lostMaskOf, untaped } from '@x/tfjs-patches/internal';
import { logitsOf, type Activation } from '../compile/logits.ts';
import { skippable } from '../compile/skipping/region.ts';
import { noteLossCall } from './loss-calls.ts';
import type { Loss, LossOf, LossOptions, Reduction, UnreducedLoss } from './loss.ts';
import { weightsWithoutPadding } from './padding-weights.ts';
import { alignedWeights, withoutUnweighted } from './sample-weights.ts';
import { alignedTargets } from './targets.ts';

/** This replaces a total weight of 0, so that a batch in which nothing counts has the loss 0 and not NaN. */
export const LEAST_WEIGHT = 1e-30;

const means = new WeakMap<object, Loss>();

const ours = new WeakSet<object>();

/** Whether a loss is one of ours, and so runs none of the user's code and may be skipped. */
export const isOurs = (loss: unknown): boolean => loss === undefined || ours.has(loss as object);

/**
 * Turns one of our losses with `reduction: 'none'` into the same loss with a mean. Any other loss is returned as it is.
 */
export const asMean = (loss: Loss | UnreducedLoss): Loss | UnreducedLoss => means.get(loss) ?? loss;

interface Definition {
  name: string;
  /**
   * The activation with which the loss turns logits into probabilities. It is undefined for a loss that takes no
   * logits.
   */
  activation?: Activation | ((logits: tf.Tensor) => Activation) | undefined;
  ignoreIndex?: number | undefined;
  targetsAreLogits?: boolean | undefined;
  compute(predictions: tf.Tensor, targets: tf.Tensor, weights: tf.Tensor | undefined, reduction: Reduction): tf.Tensor;
  weight?: Loss['weight'];
}

/**
 * Refuses a wrong option, and a call such as `crossEntropy(p, y)` that mistakes the factory for the loss that it makes.
 */
export function checkLossOptions(name: string, options: LossOptions, known: readonly string[] = []): void {
  if (options instanceof tf.Tensor) {
    throw new TypeError(`${name} takes options, not tensors. Call it first, as in ${name}(), and use what it gives.`);
  }
  checkOptionNames(name, options, [...known, 'reduction']);
  if (['mean', 'sum', 'none'].includes(options.reduction ?? 'mean')) return;
  throw new RangeError(`${name}: reduction must be 'mean', 'sum' or 'none', not '${options.reduction}'.`);
}

export function defineLoss<Kind extends Reduction>(options: LossOptions<Kind>, definition: Definition): LossOf<Kind> {
  const { name, ignoreIndex, compute, weight } = definition;
  const reducedBy = (reduction: Reduction): Loss => {
    const loss: Loss = (predictions, targets, sampleWeight) => {
      if (!(predictions instanceof tf.Tensor && targets instanceof tf.Tensor)) {
        throw new TypeError(
          `${name} takes one tensor of predictions and one of targets. ` +
            `For a model with several outputs, give each a loss, as in loss: { NAME: ${name}(), ... }.`,
        );
      }
      const wanted =
        typeof definition.activation === 'function' ? definition.activation(predictions) : definition.activation;
      const scores = wanted ? logitsOf(name, predictions, wanted) : predictions;
      // A third argument that is a number is ignored, because `Array.map` passes an index there.
      const own = sampleWeight instanceof tf.Tensor ? sampleWeight : undefined;
      if (!own && typeof sampleWeight === 'object') throw new TypeError(`${name}: sampleWeight must be a tensor.`);
      const weights = reduction === 'none' ? own : weightsWithoutPadding(predictions, own);
      if (reduction !== 'none' && ignoreIndex === undefined) refuseLostMask(name, predictions, weights);
      const given = [scores, definition.targetsAreLogits ? logitsOf(name, targets, wanted!) : targets];
      if (weights) given.push(weights);
      if (given.some(({ dtype }) => dtype === 'string')) throw new TypeError(`${name} takes numbers, not strings.`);
      const result = skippable([loss], given, ([p, y, w]) => tf.tidy(() => compute(p!, y!, w, reduction) as tf.Scalar));
      const call = {
        predictions,
        targets,
        result,
        activation: wanted,
        areLogits: scores === predictions,
        ignoreIndex,
        hasOwnWeight: weight !== undefined,
        isSum: reduction === 'sum',
      };
      const weigh = (): tf.Scalar =>
        weight?.(targets, weights, predictions) ?? untaped(() => tf.sum<tf.Scalar>(asFloat(weights!)));
      noteLossCall(call, (weight || weights) && reduction !== 'none' ? weigh : undefined);
      return result;
    };
    ours.add(loss).add(weight ?? loss);
    return weight ? Object.assign(loss, { weight }) : loss;
  };
  const loss = reducedBy(options.reduction ?? 'mean');
  if (options.reduction === 'none') means.set(loss, reducedBy('mean'));
  return loss as LossOf<Kind>;
}

function refuseLostMask(name: string, predictions: tf.Tensor, weights: tf.Tensor | undefined): void {
  const lost = lostMaskOf(predictions);
  if (!lost || (weights && weights.rank >= lost.shape.length)) return;
  throw new TypeError(
    `Padding would count in ${name}, because ${lost.droppedBy} has dropped the mask. ` +
      'Give a sampleWeight for each position that is 0 at padding, or an ignoreIndex, or let the mask reach the output.',
  );
}

/** Defines a loss that compares each prediction with its own target, by the function `cost`. */
export function elementwiseLoss<Kind extends Reduction>(
  options: LossOptions<Kind>,
  { name, activation }: Pick<Definition, 'name' | 'activation'>,
  cost: (predictions: tf.Tensor, targets: tf.Tensor) => tf.Tensor,
): LossOf<Kind> {
  const compute: Definition['compute'] = (predictions, targets, sampleWeight, reduction) => {
    const aligned = alignedTargets(name, predictions, targets);
    const weights = sampleWeight && alignedWeights(sampleWeight, predictions.shape);
    return reduce(cost(predictions, withoutUnweighted(aligned, weights)), weights, reduction);
  };
  return defineLoss(options, { name, activation, compute });
}

/** Weights the losses and reduces them to their mean or sum. The weights must have gone through `alignedWeights`. */
export function reduce(losses: tf.Tensor, weights: tf.Tensor | undefined, reduction: Reduction): tf.Tensor {
  const weighted = weights ? tf.mul(withoutUnweighted(losses, weights), weights) : losses;
  if (reduction === 'none') return weighted;
  if (reduction === 'sum') return tf.sum(weighted);
  if (!weights) return tf.mean(losses);
  return divideByWeight(tf.sum(weighted), tf.mul(tf.sum(weights), losses.size / weights.size));
}

/** Divides a weighted sum by its total weight. If that is 0, the result and its gradient are 0 and not NaN. */
export function divideByWeight(sum: tf.Tensor, total: tf.Tensor): tf.Tensor {
  return tf.div(sum, tf.where(tf.greater(total, 0), total, tf.scalar(1)));
}
