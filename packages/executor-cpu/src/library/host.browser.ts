// @ts-expect-error The build puts the file's bytes here, so that a page needs no bundler setting and no second request.
import bytes from '../../lib/kernels.wasm';

/** A page has no native kernels. */
export const loadNative = undefined;

export const wasmBytes = async (): Promise<Uint8Array<ArrayBuffer>> => bytes;

/** Only a page that is isolated from other origins may hand memory to a worker. */
export const canShareMemory = (): boolean => globalThis.crossOriginIsolated;

export function startWorker(source: string, data: object): () => void {
  const url = URL.createObjectURL(
    new Blob([`onmessage = ({ data }) => (${source})(data)`], { type: 'text/javascript' }),
  );
  const worker = new Worker(url);
  worker.postMessage(data);
  return () => (worker.terminate(), URL.revokeObjectURL(url));
}
