import * as tf from '@tensorflow/tfjs';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';
import { inTrainingMode } from '../base/training-mode.ts';

export function hookLayerCalls(): void {
  wrap(
    tf.layers.Layer.prototype,
    'apply',
    (stock) =>
      function (inputs, kwargs) {
        if (!((Array.isArray(inputs) ? inputs[0] : inputs) instanceof tf.Tensor))
          return stock.call(this, inputs, kwargs);
        return inTrainingMode(this, kwargs?.training, (training) =>
          hooks.applyLayer(
            this,
            inputs as tf.Tensor,
            training && !kwargs?.training ? { ...kwargs, training } : kwargs,
            (given, settings) => stock.call(this, given, settings) as tf.Tensor,
          ),
        );
      },
  );
}
