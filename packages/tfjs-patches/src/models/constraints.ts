import * as tf from '@tensorflow/tfjs';
import { viewOf, wrap } from '../base/patch.ts';

interface Weight extends Pick<tf.LayerVariable, 'read' | 'write'> {
  constraint?: { apply(value: tf.Tensor): tf.Tensor } | null;
}

interface Model {
  collectedTrainableWeights: Weight[];
  makeTrainFunction(): (data: tf.Tensor[]) => tf.Scalar[];
}

/** Whether a weight lies outside of its constraint, by more than rounding. */
export function breaksConstraint(weight: tf.LayerVariable): boolean {
  const { constraint } = weight as unknown as Weight;
  const value = weight.read();
  if (!constraint || value.size === 0) return false;
  return tf.tidy(() => tf.max(tf.abs(tf.sub(constraint.apply(value), value))).dataSync()[0]! > 1e-5);
}

/** Applies constraints after each step of `fit`, and not when weights are set or loaded. */
export function moveConstraints(): void {
  wrap(
    tf.LayerVariable.prototype as unknown as Weight,
    'write',
    (stock) =>
      function (value) {
        stock.call(this.constraint ? viewOf(this, { constraint: null }) : this, value);
        return this as tf.LayerVariable;
      },
  );
  wrap(
    tf.LayersModel.prototype as unknown as Model,
    'makeTrainFunction',
    (stock) =>
      function () {
        const train = stock.call(this);
        return (data) => {
          const results = train(data);
          for (const weight of this.collectedTrainableWeights) {
            const { constraint } = weight;
            if (constraint) tf.tidy(() => void weight.write(constraint.apply(weight.read())));
          }
          return results;
        };
      },
  );
}
