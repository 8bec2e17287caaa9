import * as tf from '@tensorflow/tfjs';
import { containerPrototype, gather, internals } from './layer-tree.ts';
import { wrap } from '../base/patch.ts';

type Layer = tf.layers.Layer;

/** Makes `trainable` reach every layer and variable inside a layer or model. Each variable's flag then tells the truth. */
export function repairTrainable(): void {
  let buildingSequential = false;

  function set(this: Layer, trainable: boolean): void {
    const own = internals(this);
    own.trainable_ = trainable;
    if (buildingSequential) return;
    for (const weight of own._trainableWeights) weight.trainable = trainable;
    gather(this, [], (inner) => {
      inner.trainable = trainable;
      return [];
    });
  }
  for (const prototype of [tf.layers.Layer.prototype, containerPrototype]) {
    Object.defineProperty(prototype, 'trainable', { set });
  }

  // A sequential model copies its flag to a hidden model over the same layers, which must not unfreeze them.
  wrap(
    tf.Sequential.prototype,
    'build',
    (stock) =>
      function (shape) {
        buildingSequential = true;
        try {
          stock.call(this, shape);
        } finally {
          buildingSequential = false;
        }
      },
  );

  wrap(
    internals(tf.layers.Layer.prototype),
    'addWeight',
    (stock) =>
      function (...args) {
        const weight = stock.apply(this, args);
        if (!this.trainable_) weight.trainable = false;
        return weight;
      },
  );
}
