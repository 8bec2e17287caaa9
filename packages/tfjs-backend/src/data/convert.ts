import * as tf from '@tensorflow/tfjs';
import { applyToCollection, isNdArray, type BigIntArray, type NdArray, type TypedArray } from '@x/collections';
import { recording } from '../compile/recording/recording.ts';
import { newerElements } from '../compile/running/buffers.ts';
import { tensorMatcher } from '../compile/tensor-tree.ts';
import type { NativeBackend } from './native-backend.ts';

/** A batch with tensors where it had arrays. */
export type TensorsOf<Batch> = Batch extends NdArray<TypedArray | BigIntArray> | TypedArray | BigIntArray | tf.Tensor
  ? tf.Tensor
  : Batch extends object
    ? { [Key in keyof Batch]: TensorsOf<Batch[Key]> }
    : Batch;

/** A result with plain data where it had tensors. */
export type ArraysOf<Result> = Result extends tf.Scalar
  ? number
  : Result extends tf.Tensor
    ? number | NdArray
    : Result extends object
      ? { [Key in keyof Result]: ArraysOf<Result[Key]> }
      : Result;

const arrayMatcher = {
  is: (value: unknown): value is NdArray | TypedArray => isNdArray(value) || ArrayBuffer.isView(value),
};

function mapArrays<Batch>(batch: Batch, convert: (array: NdArray) => tf.Tensor): TensorsOf<Batch> {
  return applyToCollection(batch as unknown, arrayMatcher, (array) =>
    convert(isNdArray(array) ? array : { data: array, shape: [array.length] }),
  ) as TensorsOf<Batch>;
}

/** Makes a tensor of each NdArray or typed array in a batch: float32 of floats, int32 of integers. */
export function toTensors<Batch>(batch: Batch): TensorsOf<Batch> {
  return mapArrays(batch, toTensor);
}

/** Like `toTensors`, but a recording does not copy the arrays, so they must not change until the step is over. */
export function batchToTensors<Batch>(batch: Batch): TensorsOf<Batch> {
  const call = recording();
  if (!call) return toTensors(batch);
  return mapArrays(batch, (array) => {
    const { type, values } = asTensorData(array);
    return call.argument(type, values);
  });
}

/** Reads each tensor in a result: a scalar as a number, any other as an NdArray. */
export function toArrays<Result>(result: Result): ArraysOf<Result> {
  return applyToCollection(result as unknown, tensorMatcher, (tensor) =>
    tensor.rank === 0 ? tensor.dataSync()[0] : toNdArray(tensor),
  ) as ArraysOf<Result>;
}

type TensorType = { shape: readonly number[]; dtype: 'float32' | 'int32' };

/** Converts an array to float32 or int32 values, as a tensor holds them. An array of the right type is not copied. */
export function asTensorData({ data, shape }: NdArray): { type: TensorType; values: Float32Array | Int32Array } {
  if (
    !shape.every((size) => Number.isInteger(size) && size >= 0) ||
    tf.util.sizeFromShape([...shape]) !== data.length
  ) {
    throw new RangeError(`An array of shape [${shape.join(', ')}] cannot hold ${data.length} values.`);
  }
  // The array's type is told by its name, since `instanceof` fails on an array from another realm, as in Jest.
  const kind: string = data[Symbol.toStringTag];
  const isFloat = kind.startsWith('Float');
  const Values = isFloat ? Float32Array : Int32Array;
  const type = { shape: [...shape], dtype: isFloat ? 'float32' : 'int32' } as const;
  if (data instanceof Values) return { type, values: data };
  return { type, values: WIDE_INTEGERS.includes(kind) ? narrowed(data) : new Values(data) };
}

/** Makes a tensor with its own copy of an array's data. */
export function toTensor(array: NdArray): tf.Tensor {
  const { type, values } = asTensorData(array);
  const copy = (): typeof values => (values === array.data ? values.slice() : values);
  const call = recording();
  if (call) return call.argument(type, copy());
  // libtensorflow's addon copies the values as it uploads them, so uploading at once saves a copy here.
  const upload = (tf.backend() as Partial<NativeBackend>).getInputTensorIds?.bind(tf.backend());
  const tensor = tf.engine().makeTensor(upload ? values : copy(), [...type.shape], type.dtype);
  upload?.([tensor]);
  return tensor;
}

const WIDE_INTEGERS = ['Uint32Array', 'BigInt64Array', 'BigUint64Array'];

function narrowed(data: ArrayLike<number | bigint>): Int32Array {
  const values = new Int32Array(data.length);
  for (let index = 0; index < data.length; index++) {
    const value = Number(data[index]);
    values[index] = value;
    if (values[index] === value) continue;
    throw new RangeError(
      `TensorFlow.js has 32-bit integers, which cannot hold ${data[index]}. Number ids and labels from 0.`,
    );
  }
  return values;
}

/** Reads a tensor into an array with its own copy of the data. */
export function toNdArray(tensor: tf.Tensor): NdArray {
  const newer = tensor instanceof tf.Variable && !recording() ? newerElements(tensor) : undefined;
  const data = newer ?? tensor.dataSync();
  // Data that comes from an executor, or back from libtensorflow's addon, is a copy already.
  const isCopy = newer || (tf.backend() as Partial<NativeBackend>).tensorMap?.get(tensor.dataId).values === null;
  return { data: isCopy ? data : data.slice(), shape: [...tensor.shape] };
}
