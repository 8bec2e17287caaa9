import { followingLostMasks } from '@x/tfjs-patches/internal';
import { keepingLogits } from './logits.ts';

/** Runs a model and its loss, so that the loss can tell probabilities from logits, and knows of a mask that was lost. */
export const watchingForward = <Result>(run: () => Result): Result => keepingLogits(() => followingLostMasks(run));
