import { isNdArray, type BigIntArray, type NdArray, type TypedArray } from '@x/collections';
import { show } from '@x/options/values';
import { allocate, sizeOf } from './allocate.ts';
import type { IndexedDataset } from './dataset.ts';

type Values = TypedArray | BigIntArray;
type Column = NdArray<Values> | Values;
type Field = Column | readonly Field[] | { readonly [name: string]: Field };

/** Arrays with one row for each sample, by name or in order. A field may itself hold several. */
export type Columns = Readonly<Record<string, Field>> | readonly [Field, ...Field[]];

/** The same arrangement as `Source`, with an NdArray in each place. */
export type Rows<Source> = {
  -readonly [Key in keyof Source]: Source[Key] extends Column
    ? Source[Key] extends NdArray<infer Data>
      ? NdArray<Data>
      : NdArray<Extract<Source[Key], Values>>
    : Rows<Source[Key]>;
};

/** A dataset over arrays in memory. */
export interface InMemoryDataset<Sample> extends IndexedDataset<Sample> {
  get(index: number): Sample;
  getBatch(indices: readonly number[], spare?: Sample): Sample;
}

/** Below this width a loop beats making a view to copy from. */
const MIN_BULK_COPY = 32;
const MAX_DEPTH = 32;

function toNdArray(name: string, column: NdArray | TypedArray): NdArray {
  if (ArrayBuffer.isView(column)) return { data: column, shape: [column.length] };
  if (!isNdArray(column) || column.shape.length === 0) {
    throw new TypeError(
      `inMemory: "${name}" must be a typed array or a { data, shape } with rows, not ${show(column)}.`,
    );
  }
  if (sizeOf(column.shape) !== column.data.length) {
    throw new RangeError(`inMemory: "${name}" has ${column.data.length} values, but the shape ${show(column.shape)}.`);
  }
  return column;
}

function gather(source: TypedArray, width: number, indices: readonly number[], spare?: TypedArray): TypedArray {
  const length = indices.length * width;
  const target = spare?.length === length ? spare : allocate(source, length);
  for (let row = 0; row < indices.length; row++) {
    const start = indices[row]! * width;
    if (width >= MIN_BULK_COPY) target.set(source.subarray(start, start + width), row * width);
    else for (let i = 0; i < width; i++) target[row * width + i] = source[start + i]!;
  }
  return target;
}

/** Takes some rows of a field: a batch of them, or one sample. */
type Take = (indices: readonly number[], isBatch: boolean, spare?: unknown) => unknown;

/** Notes each array's number of rows in `counts`. */
function takerOf(field: Field, path: readonly string[], counts: [name: string, rows: number][]): Take {
  const isGroup =
    !isNdArray(field) &&
    (Array.isArray(field) || (field?.constructor === Object && !('shape' in field && 'data' in field)));
  const parts = path.length === 0 || isGroup ? Object.entries<Field>(field as Record<string, Field>) : [];
  if (path.length === 0 || (parts.length > 0 && path.length < MAX_DEPTH && typeof parts[0]![1] === 'object')) {
    const takers = parts.map(([name, part]) => [name, takerOf(part, [...path, name], counts)] as const);
    return (indices, isBatch, spare) => {
      const result = (Array.isArray(field) ? [] : {}) as Record<string, unknown>;
      for (const [name, take] of takers) result[name] = take(indices, isBatch, (spare as typeof result)?.[name]);
      return result;
    };
  }
  const { data, shape } = toNdArray(path.join('.'), field as NdArray);
  const rowShape = shape.slice(1);
  const width = sizeOf(rowShape);
  counts.push([path.join('.'), shape[0]!]);
  return (indices, isBatch, spare) => ({
    data: gather(data, width, indices, (spare as NdArray | undefined)?.data),
    shape: isBatch ? [indices.length, ...rowShape] : [...rowShape],
  });
}

/** A dataset whose sample `i` is row `i` of each array. A loader copies whole batches out of it in one go. */
export function inMemory<const Source extends Columns>(source: Source): InMemoryDataset<Rows<Source>> {
  const counts: [name: string, rows: number][] = [];
  const take = takerOf(source, [], counts);
  const length = counts[0]?.[1];
  if (length === undefined) throw new TypeError('inMemory needs at least one array, as in inMemory({ x, y }).');
  if (counts.some(([, rows]) => rows !== length)) {
    const found = counts.map(([name, rows]) => `"${name}" has ${rows}`).join(', ');
    throw new RangeError(`inMemory: every array needs the same number of rows, but ${found}.`);
  }
  const checkIndex = (index: number): void => {
    if (index >>> 0 !== index || index >= length) throw new RangeError(`There is no row ${index} in ${length} rows.`);
  };
  return {
    length,
    get(index) {
      checkIndex(index);
      return take([index], false) as Rows<Source>;
    },
    getBatch(indices, spare) {
      indices.forEach(checkIndex);
      return take(indices, true, spare) as Rows<Source>;
    },
  };
}
