import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { reshaped } from '../base/shapes.ts';
import { broadcast } from './broadcasting.ts';
import { parseEinsum, type Term } from './einsum-equation.ts';
import { kernel, type Family } from './family.ts';

const shapeOf = ({ tensor, labels }: Term, wanted: string[]): number[] =>
  wanted.map((label) => tensor.shape[labels.indexOf(label)] ?? 1);

/** Sums over the axes that are not wanted, and puts the others in the wanted order. */
function arrange({ tensor, labels }: Term, wanted: string[]): tf.Tensor {
  const kept = labels.filter((label) => wanted.includes(label));
  const summed = [...labels.keys()].filter((axis) => !wanted.includes(labels[axis]!));
  const sum = summed.length > 0 ? tf.sum(tensor, summed) : tensor;
  const order = wanted.map((label) => kept.indexOf(label));
  return order.every((axis, i) => axis === i) ? sum : tf.transpose(sum, order);
}

/** A term as a batch of matrices, left transposed where that saves moving its elements. */
function asMatrices(term: Term, batch: string[], rows: string[], columns: string[]): [tf.Tensor, boolean] {
  const isTransposed = [...batch, ...columns, ...rows].join() === term.labels.join();
  const groups = isTransposed ? [batch, columns, rows] : [batch, rows, columns];
  const shape = groups.map((group) => sizeOf(shapeOf(term, group)));
  return [reshaped(arrange(term, groups.flat()), batch.length > 0 ? shape : shape.slice(1)), isTransposed];
}

/** Multiplies two terms with one matMul, and sums over the labels that are not needed later. */
function multiply(a: Term, b: Term, needed: string[]): Term {
  const shared = a.labels.filter((label) => b.labels.includes(label));
  const batch = shared.filter((label) => needed.includes(label));
  const inner = shared.filter((label) => !needed.includes(label));
  const own = ({ labels }: Term): string[] =>
    labels.filter((label) => needed.includes(label) && !shared.includes(label));
  const [left, transposeLeft] = asMatrices(a, batch, own(a), inner);
  const [right, transposeRight] = asMatrices(b, batch, inner, own(b));
  const shape = [...shapeOf(a, [...batch, ...own(a)]), ...shapeOf(b, own(b))];
  const tensor = reshaped(tf.matMul(left, right, transposeLeft, transposeRight), shape);
  return { tensor, labels: [...batch, ...own(a), ...own(b)] };
}

/** Multiplies the terms from left to right. */
function contract([first, ...others]: Term[], output: string[]): tf.Tensor {
  const neededAfter = (i: number): string[] => [...output, ...others.slice(i + 1).flatMap(({ labels }) => labels)];
  return arrange(
    others.reduce((product, term, i) => multiply(product, term, neededAfter(i)), first!),
    output,
  );
}

/** The gradient for one term is the same product with dy in its place; it is constant along axes of that term alone. */
function termGradient(term: Term, others: Term[]): tf.Tensor {
  const shared = term.labels.filter((label) => others.some(({ labels }) => labels.includes(label)));
  const tensor = contract(others, shared);
  return broadcast(reshaped(tensor, shapeOf({ tensor, labels: shared }, term.labels)), term.tensor.shape);
}

export const einsum: Family = {
  gradients: [
    {
      kernelName: tf.Einsum,
      saveAllInputs: true,
      gradFunc: (dy, operands, { equation }) => {
        const { terms, output } = parseEinsum(equation as string, operands);
        const result = { tensor: dy as tf.Tensor, labels: output };
        const forOperand = (i: number): tf.Tensor => termGradient(terms[i]!, terms.with(i, result));
        return Object.fromEntries(operands.map(({ shape }, i) => [i, () => reshaped(forOperand(i), shape)]));
      },
    },
  ],
  // The stock kernels take different subsets of equations: the addon's two operands, the JavaScript one no '...'.
  kernels: [
    kernel<string, tf.EinsumAttrs>(tf.Einsum, (operands, { equation }) => {
      const { terms, output } = parseEinsum(equation, Object.values(operands));
      return tf.clone(contract(terms, output));
    }),
  ],
};
