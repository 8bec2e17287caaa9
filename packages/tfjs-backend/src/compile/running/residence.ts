import * as tf from '@tensorflow/tfjs';
import type { Elements, Executor, Stored, Type } from '@x/graph';

/** Where a variable's current value is: with tfjs, in an executor, or in both. */
interface Residence {
  executor: Executor;
  stored: Stored;
  newer: 'tfjs' | 'executor' | undefined;
}

const residences = new WeakMap<tf.Variable, Residence>();
/** The copies of large captured tensors, by their data. */
const copies = new WeakMap<object, Residence>();

const elementsOf = (tensor: tf.Tensor): Elements => tf.engine().readSync(tensor.dataId) as Elements;

/** A variable as state of an executor, up to date. */
export function storedVariable(variable: tf.Variable, executor: Executor): Stored {
  let residence = residences.get(variable);
  if (residence?.executor !== executor) {
    if (!tf.engine().state.tensorInfo.has(variable.dataId))
      throw new Error(`The variable ${variable.name} is disposed.`);
    const stored = executor.store(variable as Type, elementsOf(variable));
    residence?.stored.dispose();
    residences.set(variable, (residence = { executor, stored, newer: undefined }));
  } else if (residence.newer === 'tfjs') {
    residence.stored.write(elementsOf(variable));
    residence.newer = undefined;
  }
  return residence.stored;
}

/** A tensor as state of an executor. Tensors never change, so one copy serves all graphs until the tensor is freed. */
export function storedTensor(tensor: tf.Tensor, executor: Executor): Stored {
  if (copies.get(tensor.dataId)?.executor !== executor) {
    freeCopy(tensor.dataId);
    copies.set(tensor.dataId, {
      executor,
      stored: executor.store(tensor as Type, elementsOf(tensor)),
      newer: undefined,
    });
  }
  return copies.get(tensor.dataId)!.stored;
}

export function freeCopy(dataId: object): void {
  copies.get(dataId)?.stored.dispose();
  copies.delete(dataId);
}

export function noteNewer(variable: tf.Variable, side: 'tfjs' | 'executor'): void {
  const residence = residences.get(variable);
  if (residence) residence.newer = side;
}

/** A copy of a variable's elements, if the executor has newer ones than tfjs. */
export function newerElements(variable: tf.Variable): Elements | undefined {
  const residence = residences.get(variable);
  return residence?.newer === 'executor' ? residence.stored.read() : undefined;
}

/** Brings tfjs's value of a variable up to date. */
export function pull(variable: tf.Variable): void {
  const elements = newerElements(variable);
  if (!elements) return;
  const value = tf.engine().makeTensor(elements, variable.shape, variable.dtype);
  variable.assign(value);
  value.dispose();
  residences.get(variable)!.newer = undefined;
}

export function evict(variable: tf.Variable): void {
  residences.get(variable)?.stored.dispose();
  residences.delete(variable);
}
