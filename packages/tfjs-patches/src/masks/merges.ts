import * as tf from '@tensorflow/tfjs';
import { alignedMask, fillPadding, maskOf } from '../base/mask.ts';
import { stockClass, wrap } from '../base/patch.ts';
import { addOptions, requireOneOf } from '../layers/options.ts';

type Mask = tf.Tensor | null | undefined;

interface Merge extends tf.layers.Layer {
  /**
   * With `all`, as in Keras 2, a position is real if it is so in all inputs that have a mask. With `any`, as in Keras 3,
   * it is real if it is so in any input, and an input without a mask ends the mask.
   */
  mergeMasks: 'all' | 'any';
  axis: number;
}

export const MERGES = ['Add', 'Average', 'Multiply', 'Maximum', 'Minimum', 'Concatenate'];

/** What padding stands for in Keras 3, so that it leaves the result alone. */
export const NEUTRAL: Record<string, number | undefined> = { Multiply: 1, Maximum: -Infinity, Minimum: Infinity };

function combined({ mergeMasks }: Merge, masks: Mask[]): Mask {
  const present = masks.filter((mask) => mask != null);
  if (present.length === 0 || (mergeMasks === 'any' && present.length < masks.length)) return null;
  const rank = Math.max(...present.map((mask) => mask.rank));
  const op = mergeMasks === 'any' ? tf.logicalOr : tf.logicalAnd;
  return present.map((mask) => alignedMask(mask, rank)).reduce((a, b) => op(a, b));
}

function mergedMask(layer: Merge, inputs: tf.Tensor[], masks: Mask[]): Mask {
  const rank = Math.max(...masks.map((mask) => mask?.rank ?? 0));
  if (rank === 0) return null;
  const axis = (layer.axis + inputs[0]!.rank) % inputs[0]!.rank;
  const spread = (mask: Mask, { shape }: tf.Tensor): tf.Tensor =>
    mask ? tf.broadcastTo(alignedMask(mask, rank), shape.slice(0, rank)) : tf.ones(shape.slice(0, rank), 'bool');
  if (layer.getClassName() === 'Concatenate' && axis < rank) {
    return tf.concat(
      inputs.map((input, i) => spread(masks[i], input)),
      axis,
    );
  }
  // A merge gives an input of a lower rank its new axes right after the batch.
  const highest = Math.max(...inputs.map((input) => input.rank));
  const raised = masks.map((mask, i) => {
    const added = Array<number>(highest - inputs[i]!.rank).fill(1);
    return mask && (added.length > 0 && mask.rank > 1 ? tf.reshape(mask, mask.shape.toSpliced(1, 0, ...added)) : mask);
  });
  const mask = combined(layer, raised);
  if (!mask) return null;
  const full = inputs.filter((input) => input.rank === highest);
  const shape = mask.shape.map((size, at) => Math.max(size, ...full.map((input) => input.shape[at]!)));
  return tf.broadcastTo(mask, shape);
}

/** Passes masks through the merge layers. */
export function mergeMasks(): void {
  for (const className of MERGES) {
    addOptions(className, { mergeMasks: 'all' }, (layer) => requireOneOf(layer, 'mergeMasks', ['all', 'any']));
    const { prototype } = stockClass<Merge>(className);
    prototype.computeMask = function (this: Merge, inputs, masks) {
      return tf.tidy(() => mergedMask(this, inputs as tf.Tensor[], [masks].flat())!);
    };
    const neutral = NEUTRAL[className];
    if (neutral === undefined) continue;
    wrap(
      prototype,
      'call',
      (stock) =>
        function (given, kwargs) {
          const inputs = given as tf.Tensor[];
          const masks = inputs.map(maskOf);
          if (this.mergeMasks !== 'any' || !masks.some(Boolean)) return stock.call(this, inputs, kwargs);
          return tf.tidy(() => {
            const filled = inputs.map((x, i) => (masks[i] ? fillPadding(x, masks[i], neutral) : x));
            const y = stock.call(this, filled, kwargs) as tf.Tensor;
            const mask = mergedMask(this, inputs, masks);
            return mask ? fillPadding(y, mask, className === 'Multiply' ? 0 : inputs[0]) : y;
          });
        },
    );
  }
}
