import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { originOf, type Activation } from '../compile/logits.ts';
import { skippable } from '../compile/skipping/region.ts';
import { noteLossCall } from './loss-calls.ts';
import type { Loss, LossOf, LossOptions, Reduction, UnreducedLoss } from './loss.ts';
import { alignedWeights, withoutUnweighted } from './sample-weights.ts';
import { alignedTargets } from './targets.ts';

/** Stands for the total weight of a batch in which nothing counts, so that its loss is 0. */
export const LEAST_WEIGHT = 1e-30;

const means = new WeakMap<object, Loss>();

const ours = new WeakSet<object>();

/** Whether it runs none of the user's code. */
export const isOurs = (loss: unknown): boolean => loss === undefined || ours.has(loss as object);

/** One of our losses with `reduction: 'none'` as the same loss with a mean, and any other as it is. */
export const asMean = (loss: Loss | UnreducedLoss): Loss | UnreducedLoss => means.get(loss) ?? loss;

interface Definition {
  name: string;
  /** What it turns logits into probabilities with. None if it takes no logits. */
  activation?: Activation | ((logits: tf.Tensor) => Activation) | undefined;
  ignoreIndex?: number | undefined;
  targetsAreLogits?: boolean | undefined;
  compute(predictions: tf.Tensor, targets: tf.Tensor, weights: tf.Tensor | undefined, reduction: Reduction): tf.Tensor;
  weight?: Loss['weight'];
}

/** Refuses a wrong option, and a factory that was taken for the loss that it makes. */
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
      // A callback of Array's methods is given an index there.
      const weights = sampleWeight instanceof tf.Tensor ? sampleWeight : undefined;
      if (!weights && typeof sampleWeight === 'object') throw new TypeError(`${name}: sampleWeight must be a tensor.`);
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
        isSum: reduction === 'sum',
      };
      noteLossCall(call, weight && reduction !== 'none' ? () => weight(targets, weights, predictions) : undefined);
      return result;
    };
    ours.add(loss).add(weight ?? loss);
    return weight ? Object.assign(loss, { weight }) : loss;
  };
  const loss = reducedBy(options.reduction ?? 'mean');
  if (options.reduction === 'none') means.set(loss, reducedBy('mean'));
  return loss as LossOf<Kind>;
}

/** The predictions or, where the model has turned them into probabilities, the logits before that. */
function logitsOf(name: string, predictions: tf.Tensor, wanted: Activation): tf.Tensor {
  const origin = originOf(predictions);
  if (!origin) return predictions;
  const { activation, logits } = origin;
  if (logits && activation === wanted) return logits;
  const fault =
    activation === wanted
      ? `whose logits ${name} cannot recover along the last axis`
      : `but ${name} applies a ${wanted}`;
  throw new TypeError(
    `The model ends in a ${activation}, ${fault}. Take the ${activation} out of the model, or use a loss that fits it.`,
  );
}

/** A loss that compares each prediction with its own target. */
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

/** `weights` come from `alignedWeights`. */
export function reduce(losses: tf.Tensor, weights: tf.Tensor | undefined, reduction: Reduction): tf.Tensor {
  const weighted = weights ? tf.mul(withoutUnweighted(losses, weights), weights) : losses;
  if (reduction === 'none') return weighted;
  if (reduction === 'sum') return tf.sum(weighted);
  if (!weights) return tf.mean(losses);
  return divideByWeight(tf.sum(weighted), tf.mul(tf.sum(weights), losses.size / weights.size));
}

/** Gives 0, with a gradient of 0, where nothing counts. */
export function divideByWeight(sum: tf.Tensor, total: tf.Tensor): tf.Tensor {
  return tf.div(sum, tf.where(tf.greater(total, 0), total, tf.scalar(1)));
}
