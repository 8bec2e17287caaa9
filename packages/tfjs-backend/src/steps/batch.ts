import * as tf from '@tensorflow/tfjs';
import { applyToCollection, isNdArray, type NdArray, type TypedArray } from '@x/collections';

type Column = NdArray | TypedArray | tf.Tensor;
/** One array, or several for a model with several inputs or outputs. */
export type BatchPart = Column | readonly Column[];

/** Inputs and targets. `{ xs, ys }` is how tf.data names them. */
export type SupervisedBatch =
  { x: BatchPart; y: BatchPart } | { xs: BatchPart; ys: BatchPart } | readonly [x: BatchPart, y: BatchPart];

/** Inputs, with or without targets. */
export type InputBatch = SupervisedBatch | { x: BatchPart } | { xs: BatchPart } | Column;

const columnMatcher = {
  is: (value: unknown): value is Column => isNdArray(value) || value instanceof tf.Tensor || ArrayBuffer.isView(value),
};

function isPart(value: unknown): value is BatchPart {
  return columnMatcher.is(value) || (Array.isArray(value) && value.length > 0 && value.every(columnMatcher.is));
}

function partsOf(batch: unknown): [unknown, unknown] {
  if (columnMatcher.is(batch)) return [batch, undefined];
  if (Array.isArray(batch)) return [batch[0], batch[1]];
  const { x, y, xs, ys } = (batch ?? {}) as Record<string, unknown>;
  return [x ?? xs, y ?? ys];
}

export function inputsOf(batch: InputBatch): BatchPart {
  const [x] = partsOf(batch);
  if (!isPart(x)) throw badBatch('inputs');
  return x;
}

export function inputsAndTargetsOf(batch: SupervisedBatch): { x: BatchPart; y: BatchPart } {
  const [x, y] = [inputsOf(batch), partsOf(batch)[1]];
  if (!isPart(y)) throw badBatch('targets');
  return { x, y };
}

function badBatch(missing: string): TypeError {
  return new TypeError(
    `The batch has no ${missing}. It must be { x, y } or [x, y], each a tensor or { data, shape } with a typed array, as a DataLoader gives.`,
  );
}

/** How many samples a batch has: the first size of its first array. */
export function rowsOf(batch: unknown): number {
  let rows: number | undefined;
  applyToCollection(
    batch,
    columnMatcher,
    (column) => (rows ??= 'shape' in column ? (column.shape[0] ?? 1) : column.length),
  );
  return rows ?? 1;
}
