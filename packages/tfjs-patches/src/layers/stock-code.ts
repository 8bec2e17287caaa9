import * as tf from '@tensorflow/tfjs';

/** Options with which every stock layer can be made, to learn its class. tfjs exports few classes. */
const ANY_LAYER = {
  ...{
    name: 'probe',
    units: 1,
    filters: 1,
    kernelSize: 1,
    rate: 0,
    stddev: 0,
    n: 1,
    axes: 1,
    dims: [1],
    targetShape: [1],
  },
  ...{
    inputDim: 1,
    outputDim: 1,
    inputShape: [1],
    cropping: 0,
    height: 1,
    width: 1,
    scale: 1,
    offset: 0,
    numTokens: 1,
  },
};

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
  const layer = tf.layers.simpleRNN({ name: 'probe', units: 1 });
  const factories = Object.entries(tf.layers).filter(([name]) => /^[a-z]/.test(name) && name !== 'input');
  for (const [, make] of factories) {
    try {
      trustClasses(
        Object.getPrototypeOf(
          (make as (options: object) => object)({ ...ANY_LAYER, layer, cell: (layer as tf.RNN).cell }),
        ) as object,
      );
    } catch {
      // It stays untrusted, and so is run on every call.
    }
  }
  const activations = ACTIVATIONS.split(' ').map(
    (name) => tf.serialization.SerializationMap.getMap().classNameMap[name]![0].prototype as object,
  );
  trustClasses(tf.LayersModel.prototype, tf.Sequential.prototype, ...activations);
}
