import * as tf from '@tensorflow/tfjs';
import { recording } from '../compile/recording/recording.ts';

/** These kernels change a count's type or shape, or keep it from being 0, as in `mask.sum().maximum(1)`. */
const KEEPING_A_COUNT = new Set<string>([tf.Identity, tf.Reshape, tf.Cast, tf.Add, tf.Maximum, tf.ClipByValue]);

/** Follows a loss function's kernels, to tell a divisor that counts parts of the batch from one that only scales. */
export class Counts {
  /** This maps a single number to the result of the `sum` that it stands for. */
  readonly #totals = new Map<tf.Tensor, tf.Tensor>();

  note(kernel: string, operands: readonly tf.Tensor[], output: tf.Tensor): void {
    if (output.size !== 1) return;
    const [total, ...others] = operands.flatMap((operand) => this.#totals.get(operand) ?? []);
    if (kernel === tf.Sum) this.#totals.set(output, output);
    else if (total && others.length === 0 && KEEPING_A_COUNT.has(kernel)) this.#totals.set(output, total);
  }

  /**
   * Gives the count that a divisor stands for, if any. That is a total, such as `mask.sum()`, or a plain number that
   * equals the product of the first axes of one of `shapes`.
   */
  of(divisor: tf.Tensor, shapes: readonly (readonly number[])[]): tf.Tensor | undefined {
    const total = this.#totals.get(divisor);
    if (total) return total.isDisposed ? undefined : total;
    // Reading a number that depends on the batch or on a variable would make a compiled step run eagerly.
    if (divisor.size !== 1 || divisor instanceof tf.Variable || recording()?.traced(divisor).node.isDynamic) return;
    const sizes = shapes.flatMap((shape) => shape.map((_, axis) => tf.util.sizeFromShape(shape.slice(0, axis + 1))));
    return sizes.map(Math.fround).includes(divisor.dataSync()[0]!) ? divisor : undefined;
  }
}
