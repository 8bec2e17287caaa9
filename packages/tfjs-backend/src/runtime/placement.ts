export const DEVICES = ['auto', 'gpu', 'cpu', 'js'] as const;
export const EXECUTORS = ['auto', 'cpu', 'xla', 'tensorflow', 'onnx'] as const;
export const PRECISIONS = ['float32', 'bfloat16'] as const;

export type ExecutorName = Exclude<(typeof EXECUTORS)[number], 'auto'>;
export type Precision = (typeof PRECISIONS)[number];

/** What a caller of `useRuntime` asked of an executor. */
export interface Wish {
  device: 'auto' | 'gpu' | 'cpu';
  threads: number | undefined;
  precision: Precision;
}

/** Says which executor, backend and device run a program's ops. */
export interface Placement {
  /** What runs compiled steps. There is none on the device `js`. */
  executor: ExecutorName | null;
  /** For the executor `cpu`, this is `native` or `wasm`. For `onnx`, it is ONNX Runtime's execution provider. */
  provider?: 'native' | 'wasm' | 'cpu' | 'webgpu';
  /** tfjs's backend for eager ops: `tensorflow` is libtensorflow, and `cpu` hands large ops to our kernels. */
  backend: 'tensorflow' | 'cpu';
  device: 'gpu' | 'cpu' | 'js';
  threads: number;
  /** The type of the factors of matrix products and convolutions, in compiled steps. */
  precision: Precision;
  /** The version of the executor's library (for XLA also the GPU's name), or of tfjs on the device `js`. */
  version: string;
  /** With the executor `cpu`, the instruction set of the kernels. */
  kernels?: string;
}

/** An executor that has been started. */
export interface Choice {
  placement: Omit<Placement, 'precision'>;
  /** This line tells the user which executor and device were chosen. */
  line: string;
  /** A surprising choice, such as a fallback, is logged even if the caller named the device. */
  isSurprising?: boolean;
}

export const withThreads = (count: number): string => `${count} thread${count > 1 ? 's' : ''}`;
