// @ts-expect-error The build puts the file's bytes here, so that a page needs no bundler setting and no second request.
import bytes from '../../lib/kernels.wasm';

/** A page has no native kernels. */
export const loadNative = undefined;

export const wasmBytes = async (): Promise<Uint8Array<ArrayBuffer>> => bytes;

/** Only an isolated page may hand memory to a worker, and WebKit on Linux forbids it even there. Both hide this class. */
export const canShareMemory = (): boolean => typeof SharedArrayBuffer !== 'undefined';

export function startWorker(source: string, data: object): () => void {
  const url = URL.createObjectURL(
    new Blob([`onmessage = ({ data }) => (${source})(data)`], { type: 'text/javascript' }),
  );
  const worker = new Worker(url);
  worker.postMessage(data);
  return () => (worker.terminate(), URL.revokeObjectURL(url));
}
