import { describeType } from './values.ts';

/** The loss in a step's output, if the output is a number or has a number as `loss`. */
export function findLoss(output: unknown): number | undefined {
  const loss = typeof output === 'object' ? (output as { loss?: unknown } | null)?.loss : output;
  return typeof loss === 'number' ? loss : undefined;
}

/** Reads the loss with the user's `getLoss`, if any. No number is an error, or a divergence would go unseen. */
export function readLoss<Output>(output: Output, getLoss: ((output: Output) => number) | undefined): number {
  const loss: unknown = getLoss ? getLoss(output) : findLoss(output);
  if (typeof loss === 'number') return loss;
  throw new TypeError(
    getLoss
      ? `getLoss must return a number, but returned ${describeType(loss)}.`
      : `The step returned ${describeType(output)}. Return a number or { loss: number }, or pass getLoss.`,
  );
}
