import * as tf from '@tensorflow/tfjs';
import { allocate, type Elements, type Executor, type Stored, type Type } from '@x/graph';

/** A synchronous or asynchronous executor. `isAsync` is set if its methods return promises. */
export type AnyExecutor = Executor<boolean> & { readonly isAsync?: boolean };

/** A variable's copy in an executor. `newer` says which copy is up to date, and is undefined if both are. */
interface ExecutorBuffer {
  executor: AnyExecutor;
  stored: Stored<boolean>;
  newer: 'tfjs' | 'executor' | undefined;
  /**
   * This counts changes to the variable, so that `readBack` can discard a value that was outdated before it arrived.
   */
  changes?: number;
}

const MIN_SIZE_TO_RELEASE = 2 ** 16;

const buffers = new WeakMap<tf.Variable, ExecutorBuffer>();
/** The executor's buffers for large captured tensors, by `dataId` and then by type, since reshapes share a `dataId`. */
const copies = new WeakMap<object, { executor: AnyExecutor; byType: Map<string, Stored<boolean>> }>();

/** The variables whose current values only an asynchronous executor has. */
const awaitingReadBack = new Set<tf.Variable>();

const elementsOf = (tensor: tf.Tensor): Elements => tf.engine().readSync(tensor.dataId) as Elements;

/** Gives a variable's buffer in an executor, after making it or uploading a newer value if that is needed. */
export function storedVariable(variable: tf.Variable, executor: AnyExecutor): Stored<boolean> {
  let buffer = buffers.get(variable);
  if (buffer?.executor !== executor) {
    if (!tf.engine().state.tensorInfo.has(variable.dataId))
      throw new Error(`The variable ${variable.name} is disposed.`);
    const stored = executor.store(variable as Type, elementsOf(variable));
    buffer?.stored.dispose();
    buffers.set(variable, (buffer = { executor, stored, newer: undefined }));
  } else if (buffer.newer === 'tfjs') {
    buffer.stored.write(elementsOf(variable));
    buffer.newer = undefined;
  } else return buffer.stored;
  // tfjs's copy of a large weight is released at once, or a frozen weight would be held in memory twice for good.
  if (variable.size >= MIN_SIZE_TO_RELEASE && !executor.isAsync) noteNewer(variable, 'executor');
  return buffer.stored;
}

/**
 * Gives a tensor's buffer in an executor. Tensors never change, so one buffer serves all graphs until the tensor is
 * freed.
 */
export function storedTensor(tensor: tf.Tensor, executor: AnyExecutor): Stored<boolean> {
  if (copies.get(tensor.dataId)?.executor !== executor) {
    freeCopy(tensor.dataId);
    copies.set(tensor.dataId, { executor, byType: new Map() });
  }
  const [{ byType }, type] = [copies.get(tensor.dataId)!, `${tensor.dtype} ${tensor.shape}`];
  if (!byType.has(type)) byType.set(type, executor.store(tensor as Type, elementsOf(tensor)));
  return byType.get(type)!;
}

export function freeCopy(dataId: object): void {
  copies.get(dataId)?.byType.forEach((stored) => stored.dispose());
  copies.delete(dataId);
}

let zeros = new ArrayBuffer(0);

/**
 * Gives zeros to put in place of tfjs's outdated copy of a variable. All variables share one array that is never
 * touched, so the operating system gives it no memory.
 */
function standInFor(variable: tf.Variable): Elements {
  if (variable.dtype !== 'float32') return allocate(variable as Type);
  if (zeros.byteLength < 4 * variable.size) zeros = new ArrayBuffer(4 * variable.size);
  return new Float32Array(zeros, 0, variable.size);
}

export function noteNewer(variable: tf.Variable, side: 'tfjs' | 'executor'): void {
  const buffer = buffers.get(variable);
  if (!buffer) return;
  if (side === 'executor' && buffer.newer !== side && variable.size >= MIN_SIZE_TO_RELEASE)
    setTfjsValue(variable, standInFor(variable));
  buffer.newer = side;
  if (!buffer.executor.isAsync) return;
  buffer.changes = (buffer.changes ?? 0) + 1;
  if (side === 'executor') awaitingReadBack.add(variable);
  else awaitingReadBack.delete(variable);
}

export const isNewerInExecutor = (variable: tf.Variable): boolean => buffers.get(variable)?.newer === 'executor';

/** A copy of a variable's elements, or of at least the first `count`, if the executor has newer ones than tfjs. */
export function newerElements(variable: tf.Variable, count?: number): Elements | undefined {
  const buffer = buffers.get(variable);
  if (buffer?.newer !== 'executor') return undefined;
  if (!buffer.executor.isAsync) return buffer.stored.read(count) as Elements;
  throw new Error(
    `The variable ${variable.name} is on the GPU, which a browser cannot wait for. First \`await readBack()\`.`,
  );
}

/** Brings tfjs's value of a variable up to date. */
export function pull(variable: tf.Variable): void {
  const elements = newerElements(variable);
  if (elements) setTfjsValue(variable, elements);
}

/**
 * Fetches the weights that steps have changed on a browser's GPU, so that they can be read, saved or used eagerly.
 * Other executors need no such fetch, so the result is then undefined. A Trainer calls this after each epoch.
 */
export function readBack(): Promise<void> | undefined {
  if (awaitingReadBack.size === 0) return undefined;
  const reads = [...awaitingReadBack].map(async (variable) => {
    const buffer = buffers.get(variable)!;
    const { changes } = buffer;
    const elements = await buffer.stored.read();
    if (awaitingReadBack.has(variable) && buffer.changes === changes) setTfjsValue(variable, elements);
  });
  return Promise.all(reads).then(() => {});
}

function setTfjsValue(variable: tf.Variable, elements: Elements): void {
  const value = tf.engine().makeTensor(elements, variable.shape, variable.dtype);
  variable.assign(value);
  value.dispose();
  buffers.get(variable)!.newer = undefined;
}

export function evict(variable: tf.Variable): void {
  buffers.get(variable)?.stored.dispose();
  buffers.delete(variable);
  awaitingReadBack.delete(variable);
}
