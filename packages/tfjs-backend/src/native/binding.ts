import * as tf from '@tensorflow/tfjs';

/** One attribute of a TensorFlow op, as the addon takes it. */
export interface OpAttribute {
  name: string;
  type: number;
  value: boolean | number | string | readonly number[];
}

/** The addon's description of a tensor that it holds. */
export interface Handle {
  id: number;
  shape: number[];
  dtype: number;
}

/** TensorFlow's codes for element types. */
export const DType = {
  float32: 1,
  int32: 3,
  uint8: 4,
  complex64: 8,
  int64: 9,
  bool: 10,
  uint16: 17,
  string: 7,
} as const;

/** TensorFlow's codes for kinds of attribute. */
export const AttributeKind = { string: 0, int: 1, float: 2, bool: 3, type: 4, shape: 5 } as const;

/** The functions of the addon. */
export interface Binding {
  TF_Version: string;
  createTensor(shape: number[], dtype: number, values: tf.backend_util.BackendValues): number;
  deleteTensor(id: number): void;
  tensorDataSync(id: number): tf.TypedArray;
  executeOp(name: string, attributes: OpAttribute[], inputs: number[], outputs: number): Handle[];
  loadSavedModel(folder: string, tags: string): number;
  runSavedModel(id: number, inputs: number[], inputNames: string, outputNames: string): Handle[];
  deleteSavedModel(id: number): void;
  getNumOfTensors(): number;
  getNumOfSavedModels(): number;
}

/** What the backend knows of one tensor's data: `values` until first use, then the handle `id`. */
export interface Storage extends Handle {
  values: tf.backend_util.BackendValues | null;
  refCount: number;
}

/** The parts of the addon's backend that we use, its private ones included. */
export interface NativeBackend extends tf.KernelBackend {
  binding: Binding;
  isUsingGpuDevice: boolean;
  tensorMap: tf.DataStorage<Storage>;
  createOutputTensor(handle: Handle): tf.Tensor;
  getInputTensorIds(tensors: tf.TensorInfo[]): number[];
  executeSingleOutput(name: string, attributes: OpAttribute[], inputs: tf.TensorInfo[]): tf.Tensor;
  executeMultipleOutputs(
    name: string,
    attributes: OpAttribute[],
    inputs: tf.TensorInfo[],
    outputs: number,
  ): tf.Tensor[];
}

/** Whether ops now run on native TensorFlow. */
export function isNative(): boolean {
  return tf.engine().backendName === 'tensorflow';
}

export function nativeBackend(): NativeBackend {
  return tf.backend() as NativeBackend;
}
