export { binaryCrossEntropy, type BinaryCrossEntropyOptions } from './binary-cross-entropy.ts';
export { crossEntropy, type CrossEntropyOptions } from './cross-entropy.ts';
export { dice, type DiceOptions } from './dice.ts';
export type { Loss } from './loss.ts';
export { meanSquaredError } from './mean-squared-error.ts';
