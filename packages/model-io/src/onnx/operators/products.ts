import * as tf from '@tensorflow/tfjs';
import { broadcastShapes } from '@x/graph/internal';
import { getRuntime } from '@x/tfjs-backend';
import { checkedShape } from '../core/limits.ts';
import { range, reshape, Value } from '../core/value.ts';
import { need, operator, required, text, type Operator } from './operator.ts';

/** Matrices as they are stored, if at most their two axes are swapped, and whether they are. */
function matrices(x: Value): [tf.Tensor, boolean] {
  const swapped = [...range(x.rank - 2), x.rank - 1, x.rank - 2];
  return x.axes.at(-1) === x.rank - 2 ? [x.laidOut(swapped), true] : [x.tensor, false];
}

export function matMul(a: Value, b: Value): tf.Tensor {
  need(a.rank > 0 && b.rank > 0, 'a scalar is no matrix');
  if (a.rank === 1 || b.rank === 1) {
    const [left, right] = [a.rank === 1 ? [1, ...a.shape] : a.shape, b.rank === 1 ? [...b.shape, 1] : b.shape];
    const y = matMul(new Value(reshape(a.tensor, left)), new Value(reshape(b.tensor, right)));
    return reshape(
      y,
      y.shape.filter((_, axis) => !(a.rank === 1 && axis === y.rank - 2) && !(b.rank === 1 && axis === y.rank - 1)),
    );
  }
  need(a.shape.at(-1) === b.shape.at(-2), 'the inner sizes differ');
  checkedShape([...broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2)), a.shape.at(-2)!, b.shape.at(-1)!]);
  // Many matrices times one are a single product only if their rows follow each other.
  const [left, transposeA] = b.rank === 2 && a.rank > 2 ? [a.tensor, false] : matrices(a);
  const [right, transposeB] = matrices(b);
  return tf.matMul(left, right, transposeA, transposeB);
}

export const scaled = (x: tf.Tensor, factor: number): tf.Tensor => (factor === 1 ? x : tf.mul(x, factor));

export const products: Record<string, Operator> = {
  MatMul: operator(2, {}, ([a, b]) => matMul(a, b)),
  Gemm: operator([2, 3], { alpha: 1, beta: 1, transA: 0, transB: 0 }, ([a, b, c]: [Value, Value, Value?], attrs) => {
    const product = scaled(
      matMul(a.transposed(attrs.transA ? [1, 0] : [0, 1]), b.transposed(attrs.transB ? [1, 0] : [0, 1])),
      attrs.alpha,
    );
    return c ? tf.add(product, scaled(c.tensor, attrs.beta)) : product;
  }),
  Einsum: operator([1, Infinity], { equation: required(text) }, (operands: Value[], { equation }) =>
    getRuntime().tf.einsum(equation, ...operands.map(({ tensor }) => tensor)),
  ),
};
