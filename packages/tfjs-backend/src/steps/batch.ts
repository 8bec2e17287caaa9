import * as tf from '@tensorflow/tfjs';
import { applyToCollection, isNdArray, type BigIntArray, type NdArray, type TypedArray } from '@x/collections';
import { nearestName } from '@x/options';

type Column = NdArray<TypedArray | BigIntArray> | TypedArray | BigIntArray | tf.Tensor;
/** One array, or nested lists and records of arrays for a model with several inputs or outputs. */
export type BatchPart = Column | readonly BatchPart[] | { readonly [name: string]: BatchPart };

/** Inputs and targets, and what each sample or position counts for. `{ xs, ys }` is how tf.data names them. */
export type SupervisedBatch =
  | { x: BatchPart; y: BatchPart; sampleWeight?: BatchPart }
  | { xs: BatchPart; ys: BatchPart; sampleWeight?: BatchPart }
  | readonly [x: BatchPart, y: BatchPart, sampleWeight?: BatchPart];

/** A batch to predict on. It may have targets, which are ignored. */
export type InputBatch = SupervisedBatch | { x: BatchPart } | { xs: BatchPart } | Column;

export interface Fields<Part = BatchPart> {
  x: Part;
  y: Part;
  sampleWeight?: Part;
}

const FIELDS = ['x', 'y', 'sampleWeight', 'xs', 'ys'];

export const isColumn = (value: unknown): value is Column =>
  isNdArray(value) || value instanceof tf.Tensor || ArrayBuffer.isView(value);

/**
 * A batch may carry extra fields for handlers, such as ids. A field whose name matches this is refused, because it was
 * probably meant for the model or the loss, and would be silently ignored.
 */
const MEANT_FOR_THE_STEP = /weight|mask|token_?type|position_?ids/i;

const MAX_NESTING = 32;

/** Finds the path of the first value in a part of a batch that is not an array, for an error to name. */
function flawIn(value: unknown, path: string, depth = 0): string | undefined {
  if (isColumn(value)) return undefined;
  const entries = typeof value === 'object' && value !== null && depth < MAX_NESTING ? Object.entries(value) : [];
  if (entries.length === 0) return path;
  for (const [name, inner] of entries) {
    const flaw = flawIn(inner, `${path}.${name}`, depth + 1);
    if (flaw) return flaw;
  }
  return undefined;
}

function checkedPart(value: unknown, name: string, what: string): BatchPart {
  const flaw = flawIn(value, name);
  if (!flaw) return value as BatchPart;
  throw new TypeError(
    `The batch has no ${what}${value == null ? '' : ` that a step can read: see ${flaw}`}. ` +
      'It must be { x, y } or [x, y], each a tensor or { data, shape } with a typed array, as a DataLoader gives, ' +
      'or lists or records of those.',
  );
}

function fieldsOf(batch: unknown): [x: unknown, y?: unknown, sampleWeight?: unknown] {
  if (isColumn(batch)) return [batch];
  if (Array.isArray(batch)) {
    if (batch.length <= 3) return batch as [unknown];
    throw new TypeError(
      `A batch has ${batch.length} parts, but a step reads [x, y, sampleWeight]. Put several inputs inside x.`,
    );
  }
  const fields = (batch ?? {}) as Record<string, unknown>;
  const x = fields.x ?? fields.xs;
  for (const name in x === undefined ? {} : fields)
    if (!FIELDS.includes(name) && fields[name] != null) checkField(name);
  return [x, fields.y ?? fields.ys, fields.sampleWeight];
}

const harmless = new Set<string>();

function checkField(name: string): void {
  if (harmless.has(name)) return;
  const nearest = nearestName(name, ['sampleWeight']);
  const isMeant = MEANT_FOR_THE_STEP.test(name) || (nearest && !/^samples?$/.test(name));
  if (!isMeant) return void harmless.add(name);
  const cure = nearest ? `Did you mean "${nearest}"?` : 'To give it to the model or the loss, put it inside x or y.';
  throw new TypeError(
    `The batch has a field "${name}", which the step does not read. It reads x, y and sampleWeight. ${cure}`,
  );
}

export const inputsOf = (batch: InputBatch): BatchPart => checkedPart(fieldsOf(batch)[0], 'x', 'inputs');

export function supervisedFieldsOf(batch: SupervisedBatch): Fields {
  const [x, y, sampleWeight] = fieldsOf(batch);
  const fields = { x: checkedPart(x, 'x', 'inputs'), y: checkedPart(y, 'y', 'targets') };
  if (sampleWeight == null) return fields;
  if (!flawIn(sampleWeight, 'sampleWeight')) return { ...fields, sampleWeight: sampleWeight as BatchPart };
  throw new TypeError(
    "The batch's sampleWeight, or its third part, must be a tensor or a typed array, as a Float32Array is.",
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
