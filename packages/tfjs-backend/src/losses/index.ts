export { binaryCrossEntropy, type BinaryCrossEntropyOptions } from './binary-cross-entropy.ts';
export { contrastiveLoss, type ContrastiveLossOptions } from './contrastive.ts';
export { crossEntropy, type CrossEntropyOptions } from './cross-entropy.ts';
export { dice, type DiceOptions } from './dice.ts';
export { binaryFocalLoss, focalLoss, type BinaryFocalLossOptions, type FocalLossOptions } from './focal.ts';
export { klDivergence, type KlDivergenceOptions } from './kl-divergence.ts';
export type { Loss, Losses, LossOf, LossOptions, Reduction, UnreducedLoss } from './loss.ts';
export { huber, meanAbsoluteError, meanSquaredError, type HuberOptions } from './regression.ts';
