import * as tf from '@tensorflow/tfjs';
import { onlyInput } from '../layer-inputs.ts';
import { gelu } from '../ops/gelu.ts';
import { linear } from '../ops/linear.ts';
import { asFloat, withShape } from '../ops/shapes.ts';
import { stockClass } from './patch.ts';

interface Activation {
  apply(x: tf.Tensor): tf.Tensor;
}

interface Dense extends tf.layers.Layer {
  units: number;
  kernel: tf.LayerVariable;
  bias: tf.LayerVariable | null;
  activation: Activation;
}

/** Makes a dense layer of any rank one matrix product, and gives 'gelu' its short gradient. */
export function repairDense(): void {
  stockClass<Dense>('Dense').prototype.call = function (this: Dense, inputs, kwargs) {
    this.invokeCallHook(inputs, kwargs);
    return tf.tidy(() => {
      const x = asFloat(onlyInput(this, inputs));
      const leading = x.shape.slice(0, -1);
      const rows = withShape(x, [tf.util.sizeFromShape(leading), x.shape.at(-1)!]);
      const activated = this.activation.apply(linear(rows, this.kernel.read(), this.bias?.read()));
      return withShape(activated, [...leading, this.units]);
    });
  };
  stockClass<Activation>('gelu').prototype.apply = gelu;
}
