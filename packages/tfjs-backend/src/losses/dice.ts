import * as tf from '@tensorflow/tfjs';
import { asFloat, untaped } from '@x/tfjs-patches/internal';
import { checked } from './checked.ts';
import { checkLossOptions, defineLoss, reduce } from './define-loss.ts';
import type { Loss, LossOf, LossOptions, Reduction } from './loss.ts';
import { alignedWeights, withoutUnweighted } from './sample-weights.ts';
import { alignedTargets, classIndices, probabilities, sameLayout } from './targets.ts';

/** The options of `dice`. */
export interface DiceOptions<Kind extends Reduction = 'mean'> extends LossOptions<Kind> {
  /** What turns logits into probabilities. By default a sigmoid for one channel and a softmax for several. */
  activation?: 'sigmoid' | 'softmax';
  /** Whether the first of several channels counts. True by default. */
  includeBackground?: boolean;
  /** A target that marks pixels that count for nothing, such as 255 for a border. None by default. */
  ignoreIndex?: number;
  /** Whether the denominator sums squares. False by default. */
  squaredPred?: boolean;
  /** The smoothing term that is added to the numerator. 1e-5 by default. */
  smoothNr?: number;
  /** The smoothing term that is added to the denominator. 1e-5 by default. */
  smoothDr?: number;
}

/**
 * One minus the Dice overlap, averaged over samples and channels. Logits are `[batch, ...space, channels]`;
 * targets are masks of that shape, or a map of integer labels without the channels.
 */
export function dice<Kind extends Reduction = 'mean'>(options: DiceOptions<Kind> = {}): LossOf<Kind> {
  checkLossOptions('dice', options, [
    'activation',
    'includeBackground',
    'squaredPred',
    'smoothNr',
    'smoothDr',
    'ignoreIndex',
  ]);
  const { ignoreIndex } = options;
  if (ignoreIndex !== undefined && !Number.isInteger(ignoreIndex))
    throw new RangeError(`dice: ignoreIndex must be an integer, not ${ignoreIndex}.`);
  const { activation, includeBackground = true, squaredPred = false, smoothNr = 1e-5, smoothDr = 1e-5 } = options;
  if (activation !== undefined && activation !== 'sigmoid' && activation !== 'softmax') {
    throw new RangeError(`dice: activation must be 'sigmoid' or 'softmax', not '${activation}'.`);
  }
  if (![smoothNr, smoothDr].every((value) => Number.isFinite(value) && value >= 0)) {
    throw new RangeError(
      `dice: smoothNr and smoothDr must be finite and not negative, not ${smoothNr} and ${smoothDr}.`,
    );
  }
  const activationOf = ({ shape }: tf.Tensor): 'sigmoid' | 'softmax' =>
    shape.at(-1) === 1 ? 'sigmoid' : (activation ?? 'softmax');
  const countedOf = (targets: tf.Tensor): tf.Tensor =>
    untaped(() => asFloat(tf.notEqual(asFloat(targets), ignoreIndex!)));
  /** Gives each sample's weight in the mean, which is 0 for a sample whose pixels are all ignored. */
  const weightsOf = (targets: tf.Tensor, sampleWeight: tf.Tensor | undefined): tf.Tensor =>
    untaped(() => {
      const counts = tf.max(tf.reshape(countedOf(targets), [targets.shape[0]!, -1]), 1);
      return sampleWeight ? tf.mul(counts, tf.reshape(sampleWeight, [-1])) : counts;
    });
  const weight: Loss['weight'] = (targets, sampleWeight) => untaped(() => tf.sum(weightsOf(targets, sampleWeight)));
  return defineLoss(options, {
    name: 'dice',
    activation: activationOf,
    ignoreIndex,
    weight: ignoreIndex === undefined ? undefined : weight,
    compute(logits, targets, sampleWeight, reduction) {
      if (logits.rank < 3) {
        throw new Error(`dice needs logits of shape [batch, ...space, channels], but got [${logits.shape}].`);
      }
      const channels = logits.shape.at(-1)!;
      if (channels === 1 && (activation === 'softmax' || !includeBackground)) {
        throw new Error('dice needs two or more channels for a softmax or to leave the background out, but got one.');
      }
      if (sampleWeight && sampleWeight.size !== logits.shape[0]) {
        throw new Error(
          `dice scores whole samples, so it takes one sampleWeight for each, not [${sampleWeight.shape}].`,
        );
      }
      const counted = ignoreIndex === undefined ? undefined : countedOf(targets);
      const ofSamples = counted ? weightsOf(targets, sampleWeight) : sampleWeight;
      const weights = ofSamples && alignedWeights(ofSamples, [logits.shape[0]!, channels]);
      const exclusive = activationOf(logits) === 'softmax';
      const shape = [logits.shape[0]!, tf.util.sizeFromShape(logits.shape.slice(1, -1)), channels];
      const given = masks(logits, withoutUnweighted(withoutUnweighted(targets, counted), weights), exclusive);
      const ofPixels = counted && tf.reshape(counted, shape.with(2, -1));
      const [predicted, truth] = [exclusive ? tf.softmax(logits) : tf.sigmoid(logits), given].map((mask) =>
        ofPixels ? tf.mul(tf.reshape(mask, shape), ofPixels) : tf.reshape(mask, shape),
      ) as [tf.Tensor, tf.Tensor];

      const area = (mask: tf.Tensor): tf.Tensor => tf.sum(squaredPred ? tf.square(mask) : mask, 1);
      const overlap = tf.add(tf.mul(tf.sum(tf.mul(predicted, truth), 1), 2), smoothNr);
      const scores = tf.div(overlap, tf.add(tf.add(area(predicted), area(truth)), smoothDr));
      const kept = includeBackground ? scores : tf.slice(scores, [0, 1]);
      return reduction === 'mean' && !weights ? tf.sub(1, tf.mean(kept)) : reduce(tf.sub(1, kept), weights, reduction);
    },
  });
}

/** Turns the targets into one mask for each channel of the logits. */
function masks(logits: tf.Tensor, targets: tf.Tensor, exclusive: boolean): tf.Tensor {
  const channels = logits.shape.at(-1)!;
  if (channels > 1 && sameLayout(logits.shape.slice(0, -1), targets.shape)) {
    return untaped(() =>
      tf.oneHot(classIndices('dice', tf.reshape(targets, [-1]), channels), channels, 1, 0, 'float32'),
    );
  }
  const given = probabilities('dice', alignedTargets('dice', logits, targets));
  if (!exclusive) return given;
  const zero = untaped(() => {
    const most = tf.max(tf.sum(given, -1));
    const message = "dice got masks that overlap, which a softmax cannot predict. Pass activation: 'sigmoid'";
    return tf.mul(checked(most, tf.minimum(most, 1.001), message), 0);
  });
  return tf.add(given, zero);
}
