import * as tf from '@tensorflow/tfjs';
import { stockClass } from '../base/patch.ts';
import { stockLayers } from './stock-layers.ts';

const ACTIVATIONS =
  'elu gelu gelu_new hardSigmoid linear logSoftmax mish relu relu6 selu sigmoid softmax softplus softsign swish tanh';

/** For each class whose code is tfjs's or ours, the method that does its work. */
const trusted = new Map<unknown, unknown>();

type Worker = { call?: unknown; apply?: unknown };
const methodOf = (object: Worker): unknown => object.call ?? object.apply;

/** Notes that the code of these classes reads nothing but their fields and their arguments. */
export function trustClasses(...prototypes: object[]): void {
  for (const prototype of prototypes) trusted.set(prototype, methodOf(prototype));
}

/** Whether a layer or an activation runs only tfjs's code and ours: it is of no subclass, and its method is not replaced. */
export function isStockCode(object: object): boolean {
  return trusted.get(Object.getPrototypeOf(object)) === methodOf(object) && !Object.hasOwn(object, 'apply');
}

/** Call it after all patches, as it notes their methods. */
export function trustStockClasses(): void {
  // The width that RandomWidth draws is read in JavaScript.
  const names = [...stockLayers.keys(), ...ACTIVATIONS.split(' ')].filter((name) => name !== 'RandomWidth');
  trustClasses(
    tf.LayersModel.prototype,
    tf.Sequential.prototype,
    ...names.map((name) => stockClass<object>(name).prototype),
  );
}
