import { aBoolean, aFraction, anInteger, anIntegerFrom, checkOptions, type Rule } from '../inputs/check-options.ts';

export interface ClassMetricOptions {
  /** Whether predictions are logits. The default is how the step's loss reads them, and otherwise false. */
  logits?: boolean;
  /** A binary prediction is positive if its probability is above this. The default is 0.5. */
  threshold?: number;
  /** Every element is a binary prediction of its own, as with masks and multiple labels. The default follows the loss. */
  binary?: boolean;
  /** Samples with this target are left out, such as padding. The one that the step's loss ignores is left out too. */
  ignoreIndex?: number;
  /** The number of classes that batches must have. The default is that of the first batch. */
  numClasses?: number;
}

/** Checks the options, and gives those that decide what is counted, in a fixed order and without defaults. */
export function readClassOptions(
  who: string,
  options: ClassMetricOptions,
  ownRules: Record<string, Rule> = {},
): ClassMetricOptions {
  checkOptions(who, options, {
    logits: aBoolean,
    threshold: aFraction,
    binary: aBoolean,
    ignoreIndex: anInteger,
    numClasses: anIntegerFrom(2),
    ...ownRules,
  });
  const { logits, threshold, binary, ignoreIndex, numClasses } = options;
  return {
    logits,
    threshold: threshold === 0.5 ? undefined : threshold,
    binary,
    ignoreIndex,
    numClasses,
  };
}
