import { isNdArray, type BigIntArray, type NdArray, type TypedArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { allocate, sizeOf } from '../datasets/allocate.ts';
import { withRecipe } from '../datasets/portable.ts';
import { hasStepWeights, paddingValue, unclearPadding, type Padding, type PaddingOptions } from './padding.ts';

type Numbers = number | boolean | readonly Numbers[];

type CollatedField<Field> = unknown extends Field
  ? unknown
  : [Field] extends [Numbers]
    ? NdArray<Float32Array>
    : [Field] extends [string]
      ? string[]
      : [Field] extends [bigint]
        ? NdArray<BigInt64Array>
        : Field extends TypedArray | BigIntArray
          ? NdArray<Field>
          : Field extends NdArray<infer Data>
            ? NdArray<Data>
            : [Field] extends [readonly bigint[]]
              ? NdArray<BigInt64Array>
              : { -readonly [Key in keyof Field]: CollatedField<Field[Key]> };

/** The batch that `collate` makes of samples of this type. */
export type Collated<Sample> = [Sample] extends [readonly unknown[]]
  ? { -readonly [Key in keyof Sample]: CollatedField<Sample[Key]> }
  : CollatedField<Sample>;

const MAX_DEPTH = 32;

/** A sample that does not fit into its batch. `row` is its place there. */
export class CollateError extends TypeError {
  readonly row: number;

  constructor(row: number, path: readonly string[], problem: string) {
    super(`${['sample', ...path].join('.')} ${problem}`);
    this.row = row;
  }
}

const isNumber = (value: unknown): value is number => typeof value === 'number' || typeof value === 'boolean';

const isBigInts = (value: unknown): value is bigint[] =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((item) => typeof item === 'bigint' && BigInt.asIntN(64, item) === item);

/** Unlike the constructor, this is the same for a Buffer and a Uint8Array. */
const typeOf = ({ data }: NdArray): string => data[Symbol.toStringTag];

/** The shape of a number or of nested arrays of numbers, judged by the first entries. */
function shapeOfNumbers(value: unknown): number[] | undefined {
  const shape = [];
  for (; Array.isArray(value) && shape.length < MAX_DEPTH; value = value[0]) {
    shape.push(value.length);
    if (value.length === 0) return shape;
  }
  return isNumber(value) ? shape : undefined;
}

/** Whether an array is a vector or matrix, as against a tuple of fields of several kinds, such as `[label, box]`. */
function isNumbers(value: unknown): boolean {
  const rank = shapeOfNumbers(value)?.length;
  return rank !== undefined && (value as unknown[]).every((item) => shapeOfNumbers(item)?.length === rank - 1);
}

function hasShape(value: unknown, shape: readonly number[], axis = 0): boolean {
  if (axis === shape.length) return isNumber(value);
  return Array.isArray(value) && value.length === shape[axis] && value.every((item) => hasShape(item, shape, axis + 1));
}

function toNdArray(value: unknown): NdArray | undefined {
  if (isNdArray(value)) return value;
  if (ArrayBuffer.isView(value)) return { data: value as TypedArray, shape: [(value as TypedArray).length] };
  if (isBigInts(value)) return { data: BigInt64Array.from(value) as never, shape: [value.length] };
  const shape = shapeOfNumbers(value);
  if (!shape || !hasShape(value, shape)) return undefined;
  return { data: new Float32Array([value].flat(MAX_DEPTH) as number[]), shape };
}

function stack(values: readonly unknown[], path: readonly string[], padding?: Padding): NdArray {
  const rows = values.map((value, row) => {
    const array = toNdArray(value);
    if (array && array.data.length === sizeOf(array.shape)) return array;
    throw new CollateError(row, path, `must be an array of numbers with a regular shape, not ${show(value)}.`);
  });
  const first = rows.find(({ data }) => data.length > 0) ?? rows[0]!;
  const shape = [...first.shape];
  const isPadded = padding && shape.length > 0 && (padding.fields?.map(String).includes(path.at(-1)!) ?? true);
  rows.forEach((array, row) => {
    if (isPadded && array.data.length === 0) return;
    const fits = (extent: number, axis: number): boolean => extent === shape[axis] || (!!isPadded && axis === 0);
    if (array.shape.length !== shape.length || !array.shape.every(fits)) {
      const cure = 'Give samples one shape, or pad sequences with `collate: padCollate()`.';
      throw new CollateError(row, path, `has the shape ${show(array.shape)}, but another has ${show(shape)}. ${cure}`);
    }
    if (typeOf(array) !== typeOf(first)) {
      throw new CollateError(
        row,
        path,
        `is a ${typeOf(array)}, but another is a ${typeOf(first)}. Give them one type.`,
      );
    }
  });
  if (isPadded) {
    const longest = rows.reduce((most, row) => Math.max(most, row.shape[0]!), 0);
    const { multipleOf = 1 } = padding;
    shape[0] = Math.ceil(longest / multipleOf) * multipleOf;
  }
  const width = sizeOf(shape);
  const data = allocate(first.data, rows.length * width);
  const value = isPadded ? paddingValue(path, typeOf(first), padding) : undefined;
  if (value === undefined) {
    const short = rows.findIndex((row) => row.data.length < width);
    if (short >= 0) throw new CollateError(short, path, unclearPadding(path, typeOf(first)));
  } else if (data.length > 0) {
    data.fill(typeOf(first).startsWith('Big') ? (BigInt(Math.trunc(value)) as never) : value);
    if (![value, Math.fround(value)].includes(Number(data[0]))) {
      throw new CollateError(0, path, `is a ${typeOf(first)}, which cannot hold the padding value ${value}.`);
    }
  }
  rows.forEach((array, row) => array.data.length > 0 && data.set(array.data, row * width));
  return { data, shape: [rows.length, ...shape] };
}

function collateField(values: readonly unknown[], path: readonly string[], padding?: Padding): unknown {
  const [first] = values;
  const checkAll = (isLikeFirst: (value: unknown) => boolean, kind: string): void => {
    const row = values.findIndex((value) => !isLikeFirst(value));
    if (row >= 0) throw new CollateError(row, path, `is ${show(values[row])}, but in another sample it is ${kind}.`);
  };
  if (isNumber(first)) {
    checkAll(isNumber, 'a number');
    return { data: new Float32Array(values as number[]), shape: [values.length] };
  }
  if (typeof first === 'bigint') {
    checkAll((value) => isBigInts([value]), 'a bigint of 64 bits');
    return { data: BigInt64Array.from(values as bigint[]), shape: [values.length] };
  }
  if (typeof first === 'string') {
    checkAll((value) => typeof value === 'string', 'a string');
    return [...values];
  }
  // A sample that is itself an array is a tuple of fields, such as [x, y]. Deeper down, numbers make a vector.
  if (isNdArray(first) || ArrayBuffer.isView(first) || (path.length > 0 && (isNumbers(first) || isBigInts(first)))) {
    return stack(values, path, padding);
  }
  if (typeof first !== 'object' || first === null || Object.keys(first).length === 0) {
    const cure = 'Use numbers, strings, typed arrays and objects of them, or pass your own `collate`.';
    throw new CollateError(0, path, `is ${show(first)}, which cannot go into a batch. ${cure}`);
  }
  if ('dataSync' in first) {
    throw new CollateError(
      0,
      path,
      'is a tensor. Use a { data, shape }, or read a tf.data.Dataset with fromDataset().',
    );
  }
  if (path.length >= MAX_DEPTH) throw new CollateError(0, path, `is nested more than ${MAX_DEPTH} levels deep.`);
  const keys = Object.keys(first);
  const hasKeys = (value: object): boolean =>
    Object.keys(value).length === keys.length && keys.every((key) => key in value);
  const kind = Array.isArray(first)
    ? `a tuple of ${keys.length} fields (a sequence goes in a field, such as { tokens })`
    : `an object with ${keys.join(', ')}`;
  checkAll((value) => typeof value === 'object' && value !== null && hasKeys(value), kind);
  const fields = keys.map((key) => {
    const column = values.map((value) => (value as Record<string, unknown>)[key]);
    return [key, collateField(column, [...path, key], padding)] as const;
  });
  return Array.isArray(first) ? fields.map(([, field]) => field) : Object.fromEntries(fields);
}

function hasField(batch: unknown, name: string): boolean {
  if (typeof batch !== 'object' || batch === null || isNdArray(batch)) return false;
  return Object.hasOwn(batch, name) || Object.values(batch).some((field) => hasField(field, name));
}

/** Stacks each field of the samples into an NdArray with a row for each sample. Plain numbers become float32. */
export function collate<Sample>(samples: readonly Sample[]): Collated<Sample> {
  return collateField(samples, []) as Collated<Sample>;
}

/** Like `collate`, but pads the first axis of each array to the longest in the batch. Labels get -100. */
export function padCollate(options: PaddingOptions = {}): <Sample>(samples: readonly Sample[]) => Collated<Sample> {
  checkOptionNames('padCollate', options, ['value', 'values', 'multipleOf', 'fields']);
  checkInteger('multipleOf', options.multipleOf ?? 1, 1);
  const pad = <Sample>(samples: readonly Sample[]): Collated<Sample> => {
    const batch = collateField(samples, [], { ...options, hasStepWeights: hasStepWeights(samples[0]) });
    const stray = Object.keys(options.values ?? {}).find((name) => !hasField(batch, name));
    if (stray === undefined) return batch as never;
    throw new TypeError(`padCollate has a value for the field ${show(stray)}, which the samples do not have.`);
  };
  return withRecipe(pad, '@x/datamodule', 'padCollate', [options]);
}
