import * as tf from '@tensorflow/tfjs';
import { watchingKernels } from '@x/tfjs-patches/internal';

/** After one of these kernels, the targets have a shape that the user chose, so a broadcast counts as intended. */
const RESHAPING = new Set<string>([tf.Reshape, tf.ExpandDims, tf.Transpose]);
const BROADCASTING = new Set<string>([tf.Add, tf.Sub, tf.Multiply, tf.RealDiv, tf.SquaredDifference]);

const isColumnOf = (long: number[], short: number[]): boolean => tf.util.arraysEqual(long, [...short, 1]);

/** Runs a model and its loss, and throws if that compares a column of predictions with a row of targets. */
export function refusingBroadcasts<Result>(given: tf.Tensor[], run: () => Result): Result {
  /** This set holds the targets, and the tensors that were computed from them alone. */
  const known = new Set(given);
  return watchingKernels((kernel, inputs, _attrs, [output]) => {
    const arrays = Object.values(inputs).filter((input) => input?.shape.length > 0);
    const targets = arrays.filter((input) => known.has(input));
    if (!output || targets.length === 0 || RESHAPING.has(kernel)) return;
    if (targets.length === arrays.length) return void known.add(output);
    const target = targets[0]!;
    const other = arrays.find((input) => !known.has(input))!;
    if (!BROADCASTING.has(kernel) || output.size <= other.size) return;
    if (!isColumnOf(target.shape, other.shape) && !isColumnOf(other.shape, target.shape)) return;
    const written = ({ rank }: tf.Tensor): string =>
      `[n${', t'.repeat(Math.min(target.rank, other.rank) - 1)}${rank === output.rank ? ', 1' : ''}]`;
    throw new TypeError(
      `The loss broadcasts predictions of shape ${written(other)} against targets of shape ${written(target)}, so it ` +
        'compares each prediction with every target. Reshape the targets, as in y.reshape(p.shape), or to [1, -1] if you mean that.',
    );
  }, run);
}
