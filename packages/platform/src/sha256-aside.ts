import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Each piece waits for a turn of the event loop, which during training comes once in a step. */
const PIECES = 16;

/** It is told how much of the shared buffer is filled, and answers with the hash so far. */
const HASHER = `
const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
parentPort.on('message', (size) => parentPort.postMessage(hash.update(workerData.subarray(0, size)).copy().digest('hex')));
`;

/** `sha256` in another thread, for much data. Leave the parts alone until it settles. */
export async function sha256Aside(parts: Iterable<string | Uint8Array>): Promise<string> {
  const all = [...parts].map((part) => (typeof part === 'string' ? Buffer.from(part) : part));
  const total = all.reduce((size, { length }) => size + length, 0);
  // Arrays of a native library cannot be moved to a thread, and copying all at once would double the memory.
  const piece = new Uint8Array(new SharedArrayBuffer(Math.floor(total / PIECES) + 1));
  const worker = new Worker(HASHER, { eval: true, execArgv: [], workerData: piece });
  let filled = 0;
  async function handOver(): Promise<string> {
    worker.postMessage(filled);
    filled = 0;
    return ((await once(worker, 'message')) as [string])[0];
  }
  try {
    for (let rest of all) {
      while (rest.length > 0) {
        const taken = rest.subarray(0, piece.length - filled);
        piece.set(taken, filled);
        [filled, rest] = [filled + taken.length, rest.subarray(taken.length)];
        if (filled === piece.length) await handOver();
      }
    }
    return await handOver();
  } finally {
    void worker.terminate();
  }
}
