import type { OnnxExecutor } from './executor.ts';

/** The version of onnxruntime-web and onnxruntime-node. We call their private layers, so no other will do. */
export const ONNX_VERSION = '1.31.1';

export interface OnnxOptions {
  /** `cpu` and `webgpu` need onnxruntime-node in Node. A browser has no `cpu`. */
  provider: 'cpu' | 'wasm' | 'webgpu';
  threads: number;
  /** Folders whose `node_modules` may hold onnxruntime-node, after the project's own. */
  folders?: readonly string[];
  /** Refuse a graph of which WebGPU would leave a node to the CPU. */
  staysOnGpu?: boolean;
}

export interface StartedOnnx {
  /** It is asynchronous on a browser's WebGPU, and nowhere else. */
  executor: OnnxExecutor<boolean>;
  /** It may be fewer than were asked for. */
  threads: number;
}

export interface Gpu {
  name: string;
  /** Whether it is only a program that stands in for a GPU. */
  isSoftware: boolean;
}
