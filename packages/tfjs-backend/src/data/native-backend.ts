import type * as tf from '@tensorflow/tfjs';
import type { AddonTensor, Binding } from '@x/executor-tensorflow/internal';

/** The parts of the addon's backend that we use, its private ones included. */
export interface NativeBackend extends tf.KernelBackend {
  binding: Binding;
  isUsingGpuDevice: boolean;
  /** A tensor has `values` until its first use, when they are uploaded. */
  tensorMap: tf.DataStorage<{ values: tf.backend_util.BackendValues | null }>;
  createOutputTensor(tensor: AddonTensor): tf.Tensor;
  getInputTensorIds(tensors: tf.TensorInfo[]): number[];
}
