import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { maskOf, namedMask, setMask } from '../base/mask.ts';
import { wrap } from '../base/patch.ts';
import { isModel } from '../layers/layer-tree.ts';
import { amend } from '../layers/options.ts';
import { checkIgnoredMask, checkInputsHaveMasks, followLayer } from './lost.ts';

type Layer = tf.layers.Layer;
type Kwargs = Parameters<Layer['apply']>[1];
type Mask = tf.Tensor | null | undefined;

/** These work on each element alone, and in stock tfjs end a mask. */
export const ALSO_PASS_MASKS = ['ELU', 'LeakyReLU', 'Rescaling', 'Softmax', 'ThresholdedReLU'];

const { prototype } = tf.layers.Layer;

/** Whether a layer has a say in the masks of its outputs. A model's come from the layers inside it. */
export const makesMasks = (layer: Layer): boolean =>
  !isModel(layer) && (layer.supportsMasking || layer.computeMask !== prototype.computeMask);

/** Makes each call of a layer get the mask of its input, and put a mask on its outputs. */
export function makeMasksTravel(): void {
  for (const className of ALSO_PASS_MASKS) {
    amend(className, (options, make) => Object.assign(make(options), { supportsMasking: true }));
  }
  // The stock method computes masks as if the inputs had none.
  Object.assign(prototype, { setMaskMetadata() {} });
  wrap(
    prototype,
    'apply',
    (stock) =>
      function (given, kwargs) {
        const inputs = [given].flat() as tf.Tensor[];
        if (!(inputs[0] instanceof tf.Tensor)) return stock.call(this, given, kwargs);
        const masks: Mask[] = inputs.map((input, i) => namedMask(kwargs, i) ?? maskOf(input) ?? null);
        if (isModel(this)) return stock.call(this, given, withMask(kwargs, masks[0]));
        if (!masks.some(Boolean)) checkInputsHaveMasks(this, inputs);
        else if (masks[0] && !makesMasks(this)) checkIgnoredMask(this, masks[0], kwargs?.training);
        const result = stock.call(this, given, withMask(kwargs, masks[0]));
        const outputs = [result].flat() as tf.Tensor[];
        if (makesMasks(this)) maskOutputs(this, given as tf.Tensor, masks, outputs);
        followLayer(this, inputs[0], masks[0] ?? null, outputs);
        return result;
      },
  );
}

const withMask = (kwargs: Kwargs, mask: Mask): Kwargs => (mask && !kwargs?.mask ? { ...kwargs, mask } : kwargs);

function maskOutputs(layer: Layer, given: tf.Tensor | tf.Tensor[], masks: Mask[], outputs: tf.Tensor[]): void {
  const passesMaskOn = layer.computeMask === prototype.computeMask;
  // A layer that ends in another layer has its masks already.
  if (outputs.every(maskOf) || (passesMaskOn && !masks[0])) return;
  untaped(() => {
    const made = [layer.computeMask(given, (Array.isArray(given) ? masks : masks[0]) as tf.Tensor)].flat();
    const forAll = made.length === 1 || passesMaskOn;
    outputs.forEach((output, i) => maskOf(output) ?? setMask(output, made[forAll ? 0 : i]));
  });
}
