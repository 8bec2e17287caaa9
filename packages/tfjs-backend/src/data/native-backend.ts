import type * as tf from '@tensorflow/tfjs';
import type { AddonTensor, Binding } from '@x/executor-tensorflow/internal';

/** The members that we use of the backend of libtensorflow's Node addon, its private ones included. */
export interface NativeBackend extends tf.KernelBackend {
  binding: Binding;
  isUsingGpuDevice: boolean;
  /**
   * The addon keeps a tensor's `values` in JavaScript until an op first uses it, and then uploads them and sets them to
   * null.
   */
  tensorMap: tf.DataStorage<{ values: tf.backend_util.BackendValues | null }>;
  createOutputTensor(tensor: AddonTensor): tf.Tensor;
  getInputTensorIds(tensors: tf.TensorInfo[]): number[];
}
