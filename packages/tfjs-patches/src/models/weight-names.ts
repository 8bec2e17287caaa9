import * as tf from '@tensorflow/tfjs';
import { sameShape } from '@x/graph';
import { viewOf, wrap } from '../base/patch.ts';
import { containerPrototype } from '../layers/layer-tree.ts';
import { sharedLayers } from './shared-layers.ts';

type Layer = tf.layers.Layer;

interface Saver extends Layer {
  getNamedWeights(config?: tf.io.SaveConfig): { name: string; tensor: tf.Tensor }[];
}

/** The name of each weight in a file. Where layers in different sub-models have one name, the later ones get a number. */
export function savedNames(model: Layer): Map<tf.LayerVariable, string> {
  const taken = new Set<string>();
  return new Map(
    model.weights.map((weight) => {
      let name = weight.originalName;
      for (let count = 2; taken.has(name); count++) name = `${weight.originalName}.${count}`;
      taken.add(name);
      return [weight, name];
    }),
  );
}

/** Saves and loads each weight once, under a name of its own. */
export function repairWeightNames(): void {
  (tf.LayersModel.prototype as unknown as Saver).getNamedWeights = function (this: Saver, config) {
    const names = savedNames(this);
    const weights = config?.trainableOnly ? this.trainableWeights : this.weights;
    return weights.map((weight) => ({ name: names.get(weight)!, tensor: weight.read() }));
  };
  wrap(
    containerPrototype,
    'loadWeights',
    (stock) =>
      function (values, strict) {
        const [names, given] = [savedNames(this), Object.entries(values)];
        // A shared layer's weights are named after the place where it was first used, which a file does not tell.
        const goesByOrder =
          sharedLayers(this).length > 0 &&
          [...names.values()].some((name) => !(name in values)) &&
          given.length === names.size &&
          [...names.keys()].every((weight, index) => sameShape(weight.shape as number[], given[index]![1].shape));
        const standIn = ([weight, name]: [tf.LayerVariable, string], index: number): object => ({
          name: weight.name,
          originalName: goesByOrder ? given[index]![0] : name,
          write: (value: tf.Tensor) => tf.tidy(() => void weight.write(tf.cast(value, weight.dtype))),
        });
        const all = new Map([...names].map((entry, index) => [entry[0], standIn(entry, index)]));
        const take = (weight: tf.LayerVariable): object[] => [all.get(weight)!].filter(() => all.delete(weight));
        const layers = this.layers.map((layer) => ({ weights: layer.weights.flatMap(take) }));
        stock.call(viewOf(this, { layers }), values, strict);
      },
  );
}
