/** The version of onnxruntime-web and onnxruntime-node. We call their private layers, so no other will do. */
export const ONNX_VERSION = '1.31.1';

export interface OnnxOptions {
  /** Node needs onnxruntime-node. A browser needs onnxruntime-web, and has only `webgpu`. */
  provider: 'cpu' | 'webgpu';
  threads: number;
  /** Folders whose `node_modules` may hold onnxruntime-node, after the project's own. */
  folders?: readonly string[];
  /** Refuse a graph of which WebGPU would leave a node to the CPU. */
  staysOnGpu?: boolean;
}

export interface Gpu {
  name: string;
  /** Whether it is only a program that stands in for a GPU. */
  isSoftware: boolean;
}
