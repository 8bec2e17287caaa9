/** One attribute of a TensorFlow op, as the addon takes it. */
export interface OpAttribute {
  name: string;
  type: number;
  value: unknown;
}

/** The addon's description of a tensor that it holds. */
export interface AddonTensor {
  id: number;
  shape: number[];
  dtype: number;
}

/** The functions of the addon, which runs TensorFlow.js's eager ops. */
export interface Binding {
  TF_Version: string;
  createTensor(shape: readonly number[], dtype: number, values: ArrayBufferView | Uint8Array[]): number;
  deleteTensor(id: number): void;
  tensorDataSync(id: number): ArrayLike<number>;
  executeOp(name: string, attributes: OpAttribute[], inputs: number[], outputs: number): AddonTensor[];
}
