// Some layers and all plain ops drop the mask of their input, and what follows them takes padding for data. While a
// step runs, each sequence that has lost its mask is noted, so that a layer or a loss that needs the mask can refuse it.
import * as tf from '@tensorflow/tfjs';
import { maskOf } from '../base/mask.ts';
import { watchingKernels, type KernelListener } from '../hooks/kernels.ts';
import { isStockCode } from '../layers/stock-code.ts';
import { stockLayers } from '../layers/stock-layers.ts';

type Layer = tf.layers.Layer;

export interface LostMask {
  shape: number[];
  /** What dropped the mask, as an error names it. */
  droppedBy: string;
  /** Whether a stock layer dropped it. Keras's layers do that too, so such a model is allowed at one padded size. */
  isAsInKeras: boolean;
}

const lostMasks = new WeakMap<tf.Tensor, LostMask>();
const paddedSizes = new WeakMap<Layer, string>();
let isInStep = false;

/** The mask that a tensor would have, if nothing had dropped it. */
export const lostMaskOf = (tensor: tf.Tensor): LostMask | undefined =>
  maskOf(tensor) ? undefined : lostMasks.get(tensor);

export function setLostMask(tensor: tf.Tensor, lost: LostMask | undefined): void {
  if (lost && hasPositions(tensor, lost.shape)) lostMasks.set(tensor, lost);
  else lostMasks.delete(tensor);
}

/** Whether a tensor has a vector at each position of a mask with this shape. */
const hasPositions = ({ shape }: tf.Tensor, positions: number[]): boolean =>
  shape.length > positions.length && positions.every((size, axis) => size === shape[axis]);

/** Runs a model and its loss, and notes each tensor that loses its mask. */
export function followingLostMasks<Result>(run: () => Result): Result {
  if (isInStep) return run();
  isInStep = true;
  try {
    return watchingKernels(followOp, run);
  } finally {
    isInStep = false;
  }
}

const followOp: KernelListener = (kernel, inputs, _attrs, outputs) => {
  if (kernel === tf.Transpose) return;
  for (const name in inputs) {
    const input = inputs[name];
    const mask = input && maskOf(input);
    const lost = mask ? { shape: mask.shape, droppedBy: 'a plain op', isAsInKeras: false } : lostMasks.get(input!);
    if (!lost) continue;
    for (const output of outputs) if (output.rank >= input!.rank) setLostMask(output, lost);
    return;
  }
};

/** Notes the outputs of a layer that lack the mask of its first input. */
export function followLayer(layer: Layer, input: tf.Tensor, mask: tf.Tensor | null, outputs: tf.Tensor[]): void {
  if (!isInStep) return;
  const lost = mask
    ? { shape: mask.shape, droppedBy: `layer ${layer.name}`, isAsInKeras: isStockCode(layer) }
    : lostMaskOf(input);
  if (lost || readsMasks(layer)) for (const output of outputs) setLostMask(output, lost);
}

function readsMasks(layer: Layer): boolean {
  const { useMask = false } = layer as { useMask?: boolean };
  const className = layer.getClassName() ?? '';
  return (
    useMask ||
    layer instanceof tf.RNN ||
    ['Bidirectional', 'GlobalAveragePooling1D', 'BatchNormalization'].includes(className) ||
    (className.endsWith('Attention') && isStockCode(layer))
  );
}

/** Refuses an input without its mask, if the layer would have left padding out. */
export function checkInputsHaveMasks(layer: Layer, inputs: tf.Tensor[]): void {
  const lost = isInStep && inputs.map(lostMaskOf).find(Boolean);
  if (!lost || !readsMasks(layer)) return;
  // Attention also takes a mask as its last input.
  if (inputs.length > 1 && tf.util.arraysEqual(inputs.at(-1)!.shape, lost.shape)) return;
  if (lost.isAsInKeras) return holdToOneSize(layer, lost.shape, true);
  throw new Error(
    `Layer ${layer.name} would take padding in, because ${lost.droppedBy} has dropped the mask of its input. ` +
      'Pass the mask on, as in layer.apply(y, { mask: maskOf(x) }), or set supportsMasking = true in a layer of your own.',
  );
}

/** Checks a call of a layer that was given a mask, and does not pass masks on. */
export function checkIgnoredMask(layer: Layer, mask: tf.Tensor, training: boolean | undefined): void {
  if (!readsMasks(layer) && stockLayers.has(layer.getClassName()))
    holdToOneSize(layer, mask.shape, isInStep || Boolean(training));
}

/**
 * At one padded size, a layer that takes padding in computes what Keras does. At several, a sample's result would depend
 * on the rest of its batch. So the first size in a step or in training is the only one from then on.
 */
function holdToOneSize(layer: Layer, shape: number[], setsSize: boolean): void {
  const size = shape.slice(1).join(' by ');
  if (setsSize && !paddedSizes.has(layer)) paddedSizes.set(layer, size);
  if ((paddedSizes.get(layer) ?? size) === size) return;
  throw new Error(
    `Layer ${layer.name} takes padding in, and batches are padded to ${paddedSizes.get(layer)} and to ${size}, ` +
      "so a sample's result would depend on its batch. Pad all batches to one length, or use layers that take masks.",
  );
}
