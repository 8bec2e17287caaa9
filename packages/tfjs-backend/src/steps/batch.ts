import * as tf from '@tensorflow/tfjs';
import { applyToCollection, isNdArray, type BigIntArray, type NdArray, type TypedArray } from '@x/collections';
import { nearestName } from '@x/options';
import type { OneOrMany } from '../models/model.ts';
import type { Warn } from './warn-once.ts';

type Column = NdArray<TypedArray | BigIntArray> | TypedArray | BigIntArray | tf.Tensor;
/** One array, or for a model with several inputs or outputs one for each, by position or by name. */
export type BatchPart = OneOrMany<Column>;

/** Inputs and targets, and what each sample or position counts for. `{ xs, ys }` is how tf.data names them. */
export type SupervisedBatch =
  | { x: BatchPart; y: BatchPart; sampleWeight?: BatchPart }
  | { xs: BatchPart; ys: BatchPart; sampleWeight?: BatchPart }
  | readonly [x: BatchPart, y: BatchPart, sampleWeight?: BatchPart];

/** Inputs, with or without targets. */
export type InputBatch = SupervisedBatch | { x: BatchPart } | { xs: BatchPart } | Column;

export interface Fields<Part = BatchPart> {
  x: Part;
  y: Part;
  sampleWeight?: Part;
}

const FIELDS = ['x', 'y', 'sampleWeight', 'xs', 'ys'];

export const isColumn = (value: unknown): value is Column =>
  isNdArray(value) || value instanceof tf.Tensor || ArrayBuffer.isView(value);

function isPart(value: unknown): value is BatchPart {
  if (isColumn(value)) return true;
  const columns = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return columns.length > 0 && columns.every(isColumn);
}

function fieldsOf(batch: unknown, warn: Warn): [x: unknown, y?: unknown, sampleWeight?: unknown] {
  if (isColumn(batch)) return [batch];
  if (Array.isArray(batch)) {
    if (batch.length > 3) warn(`A batch has ${batch.length} parts, but only [x, y, sampleWeight] are read.`);
    return batch as [unknown];
  }
  const fields = (batch ?? {}) as Record<string, unknown>;
  const x = fields.x ?? fields.xs;
  for (const name in x === undefined ? {} : fields) {
    if (!FIELDS.includes(name) && fields[name] !== undefined) warn(name, () => unknownField(name));
  }
  return [x, fields.y ?? fields.ys, fields.sampleWeight];
}

function unknownField(name: string): string {
  const nearest = nearestName(name, ['sampleWeight']);
  const cure = nearest ? `Did you mean "${nearest}"?` : 'To give it to the model or the loss, put it inside x or y.';
  return `The batch has a field "${name}", which the step does not read. It reads x, y and sampleWeight. ${cure}`;
}

export function inputsOf(batch: InputBatch, warn: Warn): BatchPart {
  const [x] = fieldsOf(batch, warn);
  if (!isPart(x)) throw badBatch('inputs');
  return x;
}

export function supervisedFieldsOf(batch: SupervisedBatch, warn: Warn): Fields {
  const [x, y, sampleWeight] = fieldsOf(batch, warn);
  if (!isPart(x)) throw badBatch('inputs');
  if (!isPart(y)) throw badBatch('targets');
  if (isPart(sampleWeight)) return { x, y, sampleWeight };
  if (sampleWeight != null) {
    warn("The batch's sampleWeight, or its third part, is ignored. It must be a typed array, as a Float32Array is.");
  }
  return { x, y };
}

function badBatch(missing: string): TypeError {
  return new TypeError(
    `The batch has no ${missing}. It must be { x, y } or [x, y], each a tensor or { data, shape } with a typed array, ` +
      'as a DataLoader gives, or a list or a record of those.',
  );
}

export const shapeOf = (column: Column): readonly number[] => ('shape' in column ? column.shape : [column.length]);

/** How many samples a batch has: the first size of its first array. */
export function rowsOf(batch: unknown): number {
  if (isColumn(batch)) return shapeOf(batch)[0] ?? 1;
  let rows: number | undefined;
  applyToCollection(batch, { is: isColumn }, (column) => (rows ??= rowsOf(column)));
  return rows ?? 1;
}

export const isByName = (part: unknown): part is Record<string, never> =>
  typeof part === 'object' && part !== null && !Array.isArray(part) && !isColumn(part);
