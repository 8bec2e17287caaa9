import * as tf from '@tensorflow/tfjs';
import { asFloat } from '@x/tfjs-patches/internal';
import { areSoftTargets, distributions, expectation, logSoftmax } from './class-targets.ts';
import { checkLossOptions, defineLoss, reduce } from './define-loss.ts';
import type { LossOf, LossOptions, Reduction } from './loss.ts';
import { alignedWeights, withoutUnweighted } from './sample-weights.ts';

/** The options of `klDivergence`. */
export interface KlDivergenceOptions<Kind extends Reduction = 'mean'> extends LossOptions<Kind> {
  /** Whether the targets are logits or log-probabilities, such as a teacher's output. False by default. */
  logTarget?: boolean;
}

const NAME = 'klDivergence';

/**
 * The KL divergence between target probabilities and the softmax of logits `[..., classes]`. It is summed over the
 * classes, and averaged over the other axes.
 */
export function klDivergence<Kind extends Reduction = 'mean'>(options: KlDivergenceOptions<Kind> = {}): LossOf<Kind> {
  checkLossOptions(NAME, options, ['logTarget']);
  const { logTarget } = options;
  return defineLoss(options, {
    name: NAME,
    activation: 'softmax',
    targetsAreLogits: logTarget,
    compute(logits, given, sampleWeight, reduction) {
      if (!areSoftTargets(NAME, logits, given)) {
        throw new Error(`${NAME} needs targets of the logits' shape, [${logits.shape}]. For labels, use crossEntropy.`);
      }
      const weights = sampleWeight && alignedWeights(sampleWeight, logits.shape.slice(0, -1));
      const targets = withoutUnweighted(asFloat(given), weights);
      const logTargets = logTarget ? logSoftmax(targets) : undefined;
      const shares = logTargets ? tf.exp(logTargets) : distributions(NAME, targets);
      const logShares = logTargets ?? tf.log(tf.where(tf.greater(shares, 0), shares, tf.onesLike(shares)));
      return reduce(expectation(shares, tf.sub(logShares, logSoftmax(logits))), weights, reduction);
    },
  });
}
