import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { maskOf, namedMask, setMask } from '../base/mask.ts';
import { wrap } from '../base/patch.ts';
import { isModel } from '../layers/layer-tree.ts';
import { amend } from '../layers/options.ts';
import { stockLayers } from '../layers/stock-layers.ts';

type Layer = tf.layers.Layer;
type Mask = tf.Tensor | null | undefined;

/** These work on each element alone, and in stock tfjs end a mask. */
export const ALSO_PASS_MASKS = ['ELU', 'LeakyReLU', 'Rescaling', 'Softmax', 'ThresholdedReLU'];

const { prototype } = tf.layers.Layer;
const warned = new WeakSet<Layer>();
/** The padded size of the first batch that each layer which ignores its mask was trained on. */
const paddedSizes = new WeakMap<Layer, string>();

/** Whether a layer has a say in the masks of its outputs. A model's come from the layers inside it. */
export const makesMasks = (layer: Layer): boolean =>
  !isModel(layer) && (layer.supportsMasking || layer.computeMask !== prototype.computeMask);

/** At one size, such a model computes what Keras does. At several, a sample's result depends on the rest of its batch. */
function checkLostMask(layer: Layer, mask: tf.Tensor, training: boolean | undefined): void {
  const className = layer.getClassName();
  const usesIt = className === 'GlobalAveragePooling1D' || (layer as { useMask?: boolean }).useMask;
  if (usesIt || !stockLayers.has(className)) return;
  const size = mask.shape.slice(1).join(' by ');
  if (training && !paddedSizes.has(layer)) paddedSizes.set(layer, size);
  if (training && paddedSizes.get(layer) !== size) {
    throw new Error(
      `Layer ${layer.name} ignores the mask of its input, and batches are padded to ${paddedSizes.get(layer)} and to ${size}, ` +
        "so a sample's result would depend on its batch. Pad all batches to one length, or use layers that take masks.",
    );
  }
  if (warned.has(layer)) return;
  warned.add(layer);
  console.warn(`Layer ${layer.name} ignores the mask of its input, so it and the layers after it take padding in.`);
}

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
        const result = stock.call(this, given, masks[0] && !kwargs?.mask ? { ...kwargs, mask: masks[0] } : kwargs);
        if (!makesMasks(this)) {
          if (masks[0]) checkLostMask(this, masks[0], kwargs?.training);
          return result;
        }
        // A layer that ends in another layer has its masks already.
        const outputs = [result].flat() as tf.Tensor[];
        if (outputs.every(maskOf) || (this.computeMask === prototype.computeMask && !masks[0])) return result;
        untaped(() => {
          const made = [
            this.computeMask(given as tf.Tensor, (Array.isArray(given) ? masks : masks[0]) as tf.Tensor),
          ].flat();
          const forAll = made.length === 1 || this.computeMask === prototype.computeMask;
          outputs.forEach((output, i) => maskOf(output) ?? setMask(output, made[forAll ? 0 : i]));
        });
        return result;
      },
  );
}
