import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { libraryFile } from './native.ts';

export { loadNative } from './native.ts';

export const wasmBytes = (): Promise<Uint8Array<ArrayBuffer>> => readFile(libraryFile('kernels.wasm'));

export const canShareMemory = (): boolean => true;

/**
 * Starts a worker that calls the function whose text is `source` with `data`. Returns a function to stop the worker.
 */
export function startWorker(source: string, data: object): () => void {
  const code = `(${source})(require('node:worker_threads').workerData)`;
  const worker = new Worker(code, { eval: true, workerData: data, execArgv: [], env: {} });
  worker.unref();
  return () => void worker.terminate();
}
