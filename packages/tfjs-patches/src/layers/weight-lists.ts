import * as tf from '@tensorflow/tfjs';
import { activityPenalties } from './activity.ts';
import { containerPrototype, family, gather, internals, leaves } from './layer-tree.ts';
import { stockClass, wrap } from '../base/patch.ts';

type Layer = tf.layers.Layer;

const getters = {
  trainableWeights(this: Layer): tf.LayerVariable[] {
    const own = this.trainable ? internals(this)._trainableWeights.filter((weight) => weight.trainable) : [];
    return gather(this, own, (inner) => inner.trainableWeights);
  },

  nonTrainableWeights(this: Layer): tf.LayerVariable[] {
    const { _trainableWeights, _nonTrainableWeights } = internals(this);
    const frozen = _trainableWeights.filter((weight) => !this.trainable || !weight.trainable);
    return gather(this, [...frozen, ..._nonTrainableWeights], (inner) => inner.nonTrainableWeights);
  },

  /** The order that stock tfjs has when nothing is frozen. Its own changes with freezing, so that `setWeights` swaps layers. */
  weights(this: Layer): tf.LayerVariable[] {
    const listed = new Set([...this.trainableWeights, ...this.nonTrainableWeights]);
    const layers = [...family(this)].map(internals);
    const ordered = new Set([
      ...layers.flatMap((layer) => layer._trainableWeights),
      ...layers.flatMap((layer) => layer._nonTrainableWeights),
      ...[...listed].sort((a, b) => a.id - b.id),
    ]);
    return [...ordered].filter((weight) => listed.has(weight));
  },

  losses(this: Layer): (() => tf.Scalar)[] {
    return gather(this, [...internals(this)._losses, ...activityPenalties(this)], (inner) => inner.losses);
  },
};

/** Whether the layer lists its weights as every layer does, where wrappers and recurrent layers have their own way. */
export function hasDefaultLists(layer: Layer): boolean {
  let owner: object = layer;
  while (!Object.hasOwn(owner, 'trainableWeights')) owner = Object.getPrototypeOf(owner) as object;
  return owner === tf.layers.Layer.prototype;
}

/** Makes a layer's weights and penalties include those of its sub-layers, each once and in a fixed order. */
export function repairWeightLists(): void {
  const { prototype } = tf.layers.Layer;
  for (const [name, get] of Object.entries(getters)) {
    Object.defineProperty(prototype, name, { get });
    Reflect.deleteProperty(containerPrototype, name);
  }
  // These overrides lose a bidirectional layer's penalties, and mix up the weights of stacked cells.
  Reflect.deleteProperty(Object.getPrototypeOf(stockClass<Layer>('Bidirectional').prototype) as object, 'losses');
  Reflect.deleteProperty(stockClass<Layer>('StackedRNNCells').prototype, 'getWeights');
  Reflect.deleteProperty(stockClass<Layer>('StackedRNNCells').prototype, 'setWeights');

  prototype.addLoss = function (this: Layer, losses) {
    internals(this)._losses.push(...[losses ?? []].flat());
  };

  containerPrototype.calculateLosses = function (this: tf.LayersModel) {
    const layers = [...new Set(leaves(this))];
    const custom = layers.filter((layer) => layer.calculateLosses !== prototype.calculateLosses);
    const penalties = new Set(layers.flatMap((layer) => (custom.includes(layer) ? [] : layer.losses)));
    return tf.tidy(() => [
      ...[...penalties].map((penalty) => penalty()),
      ...custom.flatMap((layer) => layer.calculateLosses()),
    ]);
  };
}

/** Makes `getWeights()` give copies, where stock tfjs gives the variables that training goes on changing. */
export function repairGetWeights(): void {
  wrap(
    tf.layers.Layer.prototype,
    'getWeights',
    (stock) =>
      function (trainableOnly) {
        return stock.call(this, trainableOnly).map((variable) => tf.clone(variable));
      },
  );
}
