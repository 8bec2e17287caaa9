import * as tf from '@tensorflow/tfjs';
import type { Elements } from '@x/graph';

/** How tfjs's JavaScript backend holds a tensor's data. */
interface DataRecord {
  values: Elements;
  dtype: string;
  refCount: number;
}

type Storage = tf.DataStorage<DataRecord>;

/** A smaller array is quicker to make than to keep track of. */
const MIN_BYTES = 2 ** 14;

let isLending = false;

/** The data of an eager op's output. It notices if anyone but the executor gets its array, and so might keep that. */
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

/** Calls `recycle` with an output's array when its tensor is freed, unless someone has seen that array by then. */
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

/** Says whether those who read arrays in `body` give them up when it ends, as the executor does. */
export function lending<Result>(isLent: boolean, body: () => Result): Result {
  const outer = isLending;
  isLending = isLent;
  try {
    return body();
  } finally {
    isLending = outer;
  }
}
