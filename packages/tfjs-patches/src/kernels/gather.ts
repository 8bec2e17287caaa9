import * as tf from '@tensorflow/tfjs';
import { NodeError, sizeOf } from '@x/graph';
import { inJavaScript } from '../base/engine.ts';
import { asFloat, axisOf, reshaped } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { gradient, kernel, type Family, type StockKernel } from './family.ts';
import { sumRows } from './places.ts';

function gatherGradient(dy: tf.Tensor, x: tf.Tensor, indices: tf.Tensor, attrs: tf.GatherV2Attrs): tf.Tensor {
  if (dy.size === 0) return tf.zerosLike(x);
  const axis = axisOf(attrs.axis, x);
  const batchDims = batchDimsOf(attrs, indices);
  const batch = sizeOf(x.shape.slice(0, batchDims));
  const outer = sizeOf(x.shape.slice(batchDims, axis));
  const inner = sizeOf(x.shape.slice(axis + 1));
  const [choices, picks] = [x.shape[axis]!, indices.size / batch];

  const firstRows = (): tf.Tensor => tf.reshape(tf.range(0, batch * choices, choices, 'int32'), [batch, 1]);
  const ids = batch === 1 ? indices : tf.add(tf.reshape(indices, [batch, picks]), firstRows());
  const swapMiddle = (t: tf.Tensor, a: number, b: number): tf.Tensor =>
    outer === 1 ? t : tf.transpose(tf.reshape(t, [batch, a, b, inner]), [0, 2, 1, 3]);
  const rows = reshaped(swapMiddle(dy, outer, picks), [batch * picks, outer * inner]);
  return reshaped(swapMiddle(sumRows(rows, ids, batch * choices), choices, outer), x.shape);
}

function batchDimsOf({ batchDims }: tf.GatherV2Attrs, indices: tf.Tensor): number {
  return batchDims < 0 ? batchDims + indices.rank : batchDims;
}

function gatherKernel(
  inputs: Record<'x' | 'indices', tf.Tensor>,
  attrs: tf.GatherV2Attrs,
  stock: StockKernel,
): tf.Tensor {
  const { x, indices } = inputs;
  const [axis, batchDims] = [axisOf(attrs.axis, x), batchDimsOf(attrs, indices)];
  if (inJavaScript()) return stock(inputs, { axis, batchDims });
  tf.backend_util.segment_util.collectGatherOpShapeInfo(x, indices, axis, batchDims);
  // The addon reads the indices back to check their range. On the CPU TensorFlow checks it too.
  return graphOp('gather', [x, indices], { axis, batchDims });
}

/** The stock kernel passes over all rows once for each segment, and spreads a NaN to every segment. */
function segmentSumInJavaScript(
  { x, segmentIds }: Record<'x' | 'segmentIds', tf.Tensor>,
  { numSegments }: tf.UnsortedSegmentSumAttrs,
): tf.Tensor {
  const shape = [numSegments, ...x.shape.slice(segmentIds.rank)];
  const values = x.dataSync();
  const sums = tf.buffer(shape, x.dtype as 'float32');
  const width = sizeOf(shape.slice(1));
  segmentIds.dataSync().forEach((id, row) => {
    if (id >= numSegments) throw new NodeError(`segment_ids[${row}] = ${id} is out of range [0, ${numSegments})`);
    for (let column = 0; id >= 0 && column < width; column++)
      sums.values[id * width + column]! += values[row * width + column]!;
  });
  return sums.toTensor();
}

/** Rows with an id below zero were dropped, and get no gradient. */
function segmentSumGradient(dy: tf.Tensor, ids: tf.Tensor): tf.Tensor {
  const zero = tf.scalar(0, 'int32');
  const wasKept = tf.reshape(tf.greaterEqual(ids, zero), [ids.size, ...dy.shape.slice(1).fill(1)]);
  return tf.mul(tf.gather(dy, tf.maximum(ids, zero)), asFloat(wasKept));
}

/** A list of index tuples, one a row. */
const asTuples = (indices: tf.Tensor, length: number): tf.Tensor => reshaped(indices, [indices.size / length, length]);

export const gather: Family = {
  gradients: [
    gradient(tf.GatherV2, ['x', 'indices'], (dy, { x, indices }, attrs: tf.GatherV2Attrs) => ({
      x: () => gatherGradient(dy, x, indices, attrs),
    })),
    gradient(tf.UnsortedSegmentSum, ['segmentIds'], (dy, { segmentIds }) => ({
      x: () => segmentSumGradient(dy, segmentIds),
    })),
    gradient(tf.GatherNd, ['params', 'indices'], (dy, { params, indices }) => ({
      params: () => {
        const tuples = asTuples(indices, indices.shape.at(-1)!);
        const slices = reshaped(dy, [tuples.shape[0]!, ...params.shape.slice(tuples.shape[1])]);
        return tf.scatterND(tuples, slices, params.shape);
      },
    })),
    gradient(tf.ScatterNd, ['indices', 'updates'], (dy, { indices, updates }) => ({
      updates: () =>
        reshaped(tf.gatherND(dy, asTuples(indices, indices.rank > 1 ? indices.shape.at(-1)! : 1)), updates.shape),
    })),
    {
      kernelName: tf.TopK,
      inputsToSave: ['x'],
      outputsToSave: [false, true],
      gradFunc: (dys, [x, indices]) => ({
        x: () => gatherGradient([dys].flat()[0]!, x!, indices!, { axis: -1, batchDims: x!.rank - 1 }),
      }),
    },
  ],
  kernels: [kernel(tf.GatherV2, gatherKernel), kernel(tf.UnsortedSegmentSum, segmentSumInJavaScript, 'cpu')],
};
