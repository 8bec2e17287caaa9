import { followingLostMasks } from '@x/tfjs-patches/internal';
import { keepingLogits } from './logits.ts';

/** Runs a model and its loss, tracking which tensors are probabilities and which have lost their padding mask. */
export const watchingForward = <Result>(run: () => Result): Result => keepingLogits(() => followingLostMasks(run));
