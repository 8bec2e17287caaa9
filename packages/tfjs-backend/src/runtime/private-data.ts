import * as tf from '@tensorflow/tfjs';
import type { Elements } from '@x/graph';

/** How tfjs's JavaScript backend holds a tensor's data. */
interface DataRecord {
  values: Elements;
  dtype: string;
  refCount: number;
}

type Storage = tf.DataStorage<DataRecord>;

/** Arrays below this size are not recycled, because allocating them is cheaper than tracking them. */
const MIN_BYTES = 2 ** 14;

let isLending = false;

/** The data of an eager op's output. Its array is recycled only if no code but the executor has read it. */
class PrivateData implements DataRecord {
  dtype: string;
  refCount: number;
  recycle: ((array: Elements) => void) | undefined;
  readonly array: Elements;

  constructor({ values, dtype, refCount }: DataRecord, recycle: (array: Elements) => void) {
    [this.array, this.dtype, this.refCount, this.recycle] = [values, dtype, refCount, recycle];
  }

  get values(): Elements {
    if (!isLending) this.recycle = undefined;
    return this.array;
  }
}

const watched = new WeakSet<Storage>();

/** Calls `recycle` with an output's array when its tensor is freed, unless other code may still refer to the array. */
export function recycleWhenFreed({ dataId }: tf.TensorInfo, recycle: (array: Elements) => void): void {
  const storage = (tf.backend() as unknown as { data: Storage }).data;
  const record = storage.get(dataId);
  if (record instanceof PrivateData || !(record.values?.byteLength >= MIN_BYTES)) return;
  storage.delete(dataId);
  storage.set(dataId, new PrivateData(record, recycle));
  if (watched.has(storage)) return;
  watched.add(storage);
  const remove = storage.delete.bind(storage);
  storage.delete = (freed) => {
    const data = storage.has(freed) ? storage.get(freed) : undefined;
    if (data instanceof PrivateData) data.recycle?.(data.array);
    return remove(freed);
  };
}

/** Runs `body`. `isLent` promises that it keeps no reference to the arrays that it reads, so they stay recyclable. */
export function lending<Result>(isLent: boolean, body: () => Result): Result {
  const outer = isLending;
  isLending = isLent;
  try {
    return body();
  } finally {
    isLending = outer;
  }
}
