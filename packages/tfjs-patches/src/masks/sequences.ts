import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { alignedMask, fillPadding, maskOf, setMask } from '../base/mask.ts';
import { stockClass, viewOf, wrap } from '../base/patch.ts';
import { asFloat } from '../base/shapes.ts';
import { noteActivity } from '../layers/activity.ts';
import { onlyInput } from '../layers/layer-inputs.ts';
import { addOptions, amend, takeOptions } from '../layers/options.ts';
import { RECURRENT_LAYERS } from '../layers/stock-layers.ts';

type Recurrent = tf.RNN & { zeroOutputForMask?: boolean };

/** Which outputs are not zero. Padding repeats the output before it, and at the start there is none. */
function shownSteps(layer: Recurrent, mask: tf.Tensor): tf.Tensor {
  const steps = asFloat(alignedMask(mask, 2));
  const inOrder = layer.goBackwards ? tf.reverse(steps, 1) : steps;
  const shown = tf.greater(layer.zeroOutputForMask ? inOrder : tf.cumsum(inOrder, 1), 0);
  return layer.returnSequences ? shown : tf.squeeze(tf.slice(shown, [0, shown.shape[1]! - 1]), [1]);
}

/** Gives recurrent layers Keras's outputs at padding. */
export function maskRecurrentOutputs(): void {
  for (const className of RECURRENT_LAYERS) {
    addOptions(className, { zeroOutputForMask: false });
    // tfjs's types offer these for a first layer, and its layers ignore them.
    takeOptions(className, 'inputDim', 'inputLength');
    amend(className, (options, make) => {
      if (options.inputDim && !options.batchInputShape)
        options.inputShape ??= [options.inputLength ?? null, options.inputDim];
      return make(options);
    });
  }
  wrap(
    tf.RNN.prototype as Recurrent,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        const mask = kwargs?.mask as tf.Tensor | null | undefined;
        if (!mask) return stock.call(this, inputs, kwargs);
        const x = [inputs].flat()[0]!;
        if (mask.shape[0] !== x.shape[0] || mask.shape[1] !== x.shape[1]) {
          throw new Error(`Layer ${this.name} got a mask of shape [${mask.shape}] for an input of shape [${x.shape}].`);
        }
        return tf.tidy(() => {
          const result = stock.call(this, inputs, { ...kwargs, mask: x.rank > 3 ? alignedMask(mask, x.rank) : mask });
          if (!this.zeroOutputForMask && !this.stateful && !kwargs.initialState) return result;
          const [output, ...states] = [result].flat();
          const shown = fillPadding(
            output!,
            untaped(() => shownSteps(this, mask)),
          );
          return this.returnState ? [shown, ...states] : shown;
        });
      },
  );
}

interface Bidirectional extends tf.layers.Layer {
  forwardLayer: Recurrent;
  backwardLayer: Recurrent;
}

type TimeDistributed = tf.layers.Layer & { layer: tf.layers.Layer };

/** Passes masks, and the activity of the layers inside, through the two wrappers. */
export function maskWrappers(): void {
  amend<Bidirectional>('Bidirectional', (options, make) => {
    const layer = make(options);
    for (const half of [layer.forwardLayer, layer.backwardLayer]) half.zeroOutputForMask = half.returnSequences;
    return layer;
  });
  wrap(
    stockClass<Bidirectional>('Bidirectional').prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        const noting = (half: Recurrent): Pick<Recurrent, 'call'> => ({
          call(...args) {
            const outputs = half.call(...args);
            noteActivity(half, outputs);
            return outputs;
          },
        });
        const halves = { forwardLayer: noting(this.forwardLayer), backwardLayer: noting(this.backwardLayer) };
        return stock.call(viewOf(this, halves), inputs, { ...kwargs });
      },
  );

  const { prototype } = stockClass<TimeDistributed>('TimeDistributed');
  prototype.call = function (this: TimeDistributed, inputs, { mask, ...kwargs } = {}) {
    return tf.tidy(() => {
      // Only a mask with an axis beyond time says anything to the layer inside.
      const inner = mask?.rank > 2 ? tf.unstack(mask as tf.Tensor, 1) : [];
      const steps = tf
        .unstack(onlyInput(this, inputs), 1)
        .map((x, time) => onlyInput(this, this.layer.apply(setMask(x, inner[time]), { ...kwargs }) as tf.Tensor));
      return setMask(tf.stack(steps, 1), maskOf(steps[0]!) && tf.stack(steps.map(maskOf) as tf.Tensor[], 1));
    });
  };
  // Where the layer inside has used up its axes of the mask, a step is real if any part of it was.
  prototype.computeMask = (_inputs, masks) => {
    const [mask] = [masks].flat();
    return (mask && mask.rank > 2 ? tf.any(mask, [...mask.shape.keys()].slice(2)) : mask)!;
  };
}
