import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { findOnnxRuntime, loadBinding } from '../node/binding.ts';
import { loadCApi } from '../node/c-api.ts';
import { CpuProvider } from '../node/cpu-provider.ts';
import { WebGpuProvider } from '../node/webgpu-provider.ts';
import { OnnxExecutor } from '../running/executor.ts';
import { loadWasm } from '../running/wasm.ts';
import type { OnnxOptions, StartedOnnx } from '../running/options.ts';

export { findGpu } from '../node/find-gpu.ts';

/** Starts one of ONNX Runtime's providers, or throws an error that says what is missing. */
export async function startOnnx({ provider, threads, folders = [], staysOnGpu }: OnnxOptions): Promise<StartedOnnx> {
  if (provider === 'wasm') return startWasm(threads);
  const folder = findOnnxRuntime(folders);
  const binding = loadBinding(folder);
  if (provider === 'cpu') return { executor: new OnnxExecutor(new CpuProvider(loadCApi(folder), threads)), threads };
  return { executor: new OnnxExecutor(new WebGpuProvider(binding, !staysOnGpu)), threads: 1 };
}

async function startWasm(threads: number): Promise<StartedOnnx> {
  const before = Object.getOwnPropertyDescriptor(globalThis, 'Worker');
  // The module starts its threads through a global of its own making. They must not inherit flags such as --input-type.
  class Thread extends Worker {
    constructor(file: URL, options: object) {
      super(file, { ...options, execArgv: [] });
      this.once('message', () => this.unref());
    }
  }
  Object.defineProperty(globalThis, 'Worker', { configurable: true, get: () => Thread, set() {} });
  try {
    const file = createRequire(import.meta.url).resolve('onnxruntime-web/ort-wasm-simd-threaded.mjs');
    return { executor: new OnnxExecutor(await loadWasm(pathToFileURL(file).href, threads)), threads };
  } finally {
    Reflect.deleteProperty(globalThis, 'Worker');
    if (before) Object.defineProperty(globalThis, 'Worker', before);
  }
}
