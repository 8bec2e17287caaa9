import * as tf from '@tensorflow/tfjs';
import { alignedMask, fillPadding } from '../base/mask.ts';
import { stockClass, wrap } from '../base/patch.ts';
import { asFloat } from '../base/shapes.ts';
import { inputShapes, onlyInput } from './layer-inputs.ts';
import { addOptions, amend, requireOneOf } from './options.ts';

interface Pooling extends tf.layers.Layer {
  dataFormat: string;
  keepdims: boolean;
  useMask?: boolean;
}

const checkFormat = (layer: Pooling): void => requireOneOf(layer, 'dataFormat', ['channelsLast', 'channelsFirst']);

const spaceOf = (layer: Pooling, rank: number): number[] =>
  Array.from({ length: rank - 2 }, (_, axis) => axis + (layer.dataFormat === 'channelsFirst' ? 2 : 1));

/** A sequence that is all padding gives 0. */
function withoutPadding(x: tf.Tensor, mask: tf.Tensor, layer: Pooling, isMax: boolean): tf.Tensor {
  const axes = spaceOf(layer, 3);
  const { keepdims } = layer;
  const real = layer.dataFormat === 'channelsFirst' ? tf.expandDims(alignedMask(mask, 2), 1) : alignedMask(mask, 3);
  const count = tf.sum(asFloat(real), axes, keepdims);
  if (isMax) return fillPadding(tf.max(fillPadding(x, real, -Infinity), axes, keepdims), tf.greater(count, 0));
  return tf.div(tf.sum(fillPadding(x, real), axes, keepdims), tf.maximum(count, 1));
}

/** Gives the pooling layers `keepdims` and `dataFormat`, and makes the global ones leave padding out. */
export function repairPooling(): void {
  for (const kind of ['Average', 'Max']) {
    for (const className of [`Global${kind}Pooling1D`, `Global${kind}Pooling2D`]) {
      addOptions(className, { keepdims: false });
      const { prototype } = stockClass<Pooling>(className);
      prototype.call = function (this: Pooling, inputs, kwargs) {
        return tf.tidy(() => {
          const x = onlyInput(this, inputs);
          const mask = x.rank === 3 && this.useMask !== false && (kwargs?.mask as tf.Tensor | undefined);
          if (mask) return withoutPadding(asFloat(x), mask, this, kind === 'Max');
          return (kind === 'Max' ? tf.max : tf.mean)(x, spaceOf(this, x.rank), this.keepdims);
        });
      };
      prototype.computeOutputShape = function (this: Pooling, shapes) {
        const shape = inputShapes(shapes)[0]!;
        const space = spaceOf(this, shape.length);
        return shape.flatMap((size, axis) => (!space.includes(axis) ? [size] : this.keepdims ? [1] : []));
      };
    }
    addOptions(`Global${kind}Pooling1D`, { dataFormat: 'channelsLast' }, checkFormat);
    honourChannelsFirst(`${kind}Pooling1D`);
  }
  // Keras's maximum takes padding in, so a file that does not say otherwise is read that way.
  addOptions('GlobalMaxPooling1D', { useMask: false });
  amend('GlobalMaxPooling1D', (options, make, isLoading) =>
    make({ ...options, useMask: options.useMask ?? !isLoading }),
  );
}

function honourChannelsFirst(className: string): void {
  addOptions(className, { dataFormat: 'channelsLast' }, checkFormat);
  const { prototype } = stockClass<Pooling>(className);
  wrap(
    prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        if (this.dataFormat !== 'channelsFirst') return stock.call(this, inputs, kwargs);
        const swap = (x: unknown): tf.Tensor => tf.transpose(x as tf.Tensor, [0, 2, 1]);
        return tf.tidy(() => swap(stock.call(this, swap(onlyInput(this, inputs)), kwargs)));
      },
  );
  wrap(
    prototype,
    'computeOutputShape',
    (stock) =>
      function (shapes) {
        if (this.dataFormat !== 'channelsFirst') return stock.call(this, shapes);
        const swap = (shape: tf.Shape): tf.Shape => [0, 2, 1].map((axis) => shape[axis]!);
        return swap(stock.call(this, swap(inputShapes(shapes)[0]!)) as tf.Shape);
      },
  );
}
