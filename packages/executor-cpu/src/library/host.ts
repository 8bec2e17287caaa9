import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { libraryFile } from './native.ts';

export { loadNative } from './native.ts';

export const wasmBytes = (): Promise<Uint8Array<ArrayBuffer>> => readFile(libraryFile('kernels.wasm'));

export const canShareMemory = (): boolean => true;

/** Calls the function that `source` spells with `data`, in a worker. Gives a function that stops the worker. */
export function startWorker(source: string, data: object): () => void {
  const code = `(${source})(require('node:worker_threads').workerData)`;
  const worker = new Worker(code, { eval: true, workerData: data, execArgv: [], env: {} });
  worker.unref();
  return () => void worker.terminate();
}
