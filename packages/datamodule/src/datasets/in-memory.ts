import { isNdArray, type NdArray, type TypedArray } from '@x/collections';
import { show } from '../check.ts';
import { allocate, sizeOf } from './allocate.ts';
import type { IndexedDataset } from './dataset.ts';

type Column = NdArray | TypedArray;

/** Arrays with one row for each sample, by name or in order. */
export type Columns = Readonly<Record<string, Column>> | readonly [Column, ...Column[]];

/** The same arrangement as `Source`, with an NdArray in each place. */
export type Rows<Source> = {
  -readonly [Key in keyof Source]: Source[Key] extends NdArray<infer Data>
    ? NdArray<Data>
    : NdArray<Extract<Source[Key], TypedArray>>;
};

/** A dataset over arrays in memory. */
export interface InMemoryDataset<Sample> extends IndexedDataset<Sample> {
  get(index: number): Sample;
  getBatch(indices: readonly number[], spare?: Sample): Sample;
}

/** Below this width a loop beats making a view to copy from. */
const MIN_BULK_COPY = 32;

function toNdArray(name: string, column: Column): NdArray {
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

/** A dataset whose sample `i` is row `i` of each array. A loader copies whole batches out of it in one go. */
export function inMemory<const Source extends Columns>(source: Source): InMemoryDataset<Rows<Source>> {
  const columns = Object.entries<Column>(source).map(([name, column]) => {
    const { data, shape } = toNdArray(name, column);
    const rowShape = shape.slice(1);
    return { name, data, rows: shape[0]!, rowShape, width: sizeOf(rowShape) };
  });
  const length = columns[0]?.rows;
  if (length === undefined) throw new TypeError('inMemory needs at least one array, as in inMemory({ x, y }).');
  if (columns.some(({ rows }) => rows !== length)) {
    const counts = columns.map(({ name, rows }) => `"${name}" has ${rows}`).join(', ');
    throw new RangeError(`inMemory: every array needs the same number of rows, but ${counts}.`);
  }
  const checkIndex = (index: number): void => {
    if (index >>> 0 !== index || index >= length) throw new RangeError(`There is no row ${index} in ${length} rows.`);
  };
  const assemble = (take: (column: (typeof columns)[number]) => NdArray): Rows<Source> => {
    const result = (Array.isArray(source) ? [] : {}) as Record<string, NdArray>;
    for (const column of columns) result[column.name] = take(column);
    return result as Rows<Source>;
  };
  return {
    length,
    get(index) {
      checkIndex(index);
      return assemble(({ data, width, rowShape }) => ({
        data: gather(data, width, [index]),
        shape: [...rowShape],
      }));
    },
    getBatch(indices, spare) {
      indices.forEach(checkIndex);
      return assemble(({ name, data, width, rowShape }) => ({
        data: gather(data, width, indices, (spare as Record<string, NdArray> | undefined)?.[name]?.data),
        shape: [indices.length, ...rowShape],
      }));
    },
  };
}
