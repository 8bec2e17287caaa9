import * as tf from '@tensorflow/tfjs';
import { dropoutMask } from '../random/dropout.ts';

export interface Activation extends tf.serialization.Serializable {
  apply(x: tf.Tensor): tf.Tensor;
}

/** The fields of the three stock cells. */
export interface Cell extends tf.layers.Layer {
  units: number;
  stateSize: number | number[];
  activation: Activation;
  recurrentActivation?: Activation;
  dropout: number;
  recurrentDropout: number;
  dropoutFunc?: (ones: tf.Tensor, rate: number) => tf.Tensor;
  resetAfter?: boolean;
  kernel: tf.LayerVariable;
  recurrentKernel: tf.LayerVariable;
  bias: tf.LayerVariable | null;
}

/** The one mask that serves all steps of a sequence, if anything is dropped. */
export function maskFor(
  cell: Cell,
  shape: number[],
  rate: number,
  training: boolean | undefined,
): tf.Tensor | undefined {
  if (!(training && rate > 0 && rate < 1)) return undefined;
  return cell.dropoutFunc ? cell.dropoutFunc(tf.ones(shape), rate) : dropoutMask(shape, rate);
}
