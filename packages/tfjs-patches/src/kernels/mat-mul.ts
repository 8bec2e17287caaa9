import * as tf from '@tensorflow/tfjs';
import { sameShape, sizeOf } from '@x/graph';
import { reshaped } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { unbroadcast } from './broadcasting.ts';
import { gradient, kernel, type Family, type StockKernel } from './family.ts';

type Operands = Record<'a' | 'b', tf.Tensor>;

/** All leading axes as one axis of rows. */
const asRows = (x: tf.Tensor): tf.Tensor => reshaped(x, [sizeOf(x.shape.slice(0, -1)), x.shape.at(-1)!]);

/** Many matrices times one are a single product, which is faster than a batch. */
function flatMatMul({ a, b }: Operands, { transposeA, transposeB }: tf.BatchMatMulAttrs): tf.Tensor {
  if (b.rank !== 2 || a.rank <= 2 || transposeA) return graphOp('matMul', [a, b], { transposeA, transposeB });
  const product = graphOp('matMul', [asRows(a), b], { transposeA, transposeB });
  return tf.reshape(product, [...a.shape.slice(0, -1), product.shape[1]!]);
}

/** The JavaScript kernel pairs the wrong matrices when it broadcasts over some batch axes and not others. */
function jsMatMul({ a, b }: Operands, _: unknown, stock: StockKernel): tf.Tensor {
  const [batchA, batchB] = [a.shape.slice(0, -2), b.shape.slice(0, -2)];
  if (sameShape(batchA, batchB) || sizeOf(batchA) === 1 || sizeOf(batchB) === 1) return stock();
  const batch = tf.backend_util.assertAndGetBroadcastShape(batchA, batchB);
  const expand = (x: tf.Tensor): tf.Tensor => tf.broadcastTo(x, [...batch, ...x.shape.slice(-2)]);
  return stock({ a: expand(a), b: expand(b) });
}

export const matMul: Family = {
  gradients: [
    gradient(tf.BatchMatMul, ['a', 'b'], (dy, { a, b }, { transposeA, transposeB }: tf.BatchMatMulAttrs) => ({
      a: () =>
        unbroadcast(transposeA ? tf.matMul(b, dy, transposeB, true) : tf.matMul(dy, b, false, !transposeB), a.shape),
      b: () => {
        // With the batch folded into the rows, the product also sums over it.
        const [left, right] = b.rank === 2 && !transposeA ? [asRows(a), asRows(dy)] : [a, dy];
        const db = transposeB ? tf.matMul(right, left, true, transposeA) : tf.matMul(left, right, !transposeA, false);
        return unbroadcast(db, b.shape);
      },
    })),
  ],
  kernels: [kernel(tf.BatchMatMul, flatMatMul, 'executor'), kernel(tf.BatchMatMul, jsMatMul, 'cpu')],
};
