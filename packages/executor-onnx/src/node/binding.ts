import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import type { Elements } from '@x/graph';
import { ONNX_VERSION } from '../running/options.ts';

/** A tensor as onnxruntime-node has it. One on the GPU has `dispose` and no data. */
export interface NodeTensor {
  type: string;
  dims: readonly number[];
  data: Elements;
  location: string;
  dispose?(): void;
}

type Tensors = Record<string, NodeTensor>;

export interface NodeSession {
  readonly inputMetadata: unknown;
  loadModel(buffer: ArrayBufferLike, byteOffset: number, byteLength: number, options: object): Promise<void>;
  run(feeds: Tensors, fetches: Record<string, NodeTensor | null>, options: object): Tensors;
  dispose(): void;
}

/** The synchronous layer beneath onnxruntime-node's public API. It is private, which is why the version is pinned. */
export type Binding = new () => NodeSession;

/** The folder of the first onnxruntime-node of our version: the project's own, or one under `folders`. */
export function findOnnxRuntime(folders: readonly string[]): string {
  for (const base of [import.meta.url, ...folders.map((folder) => join(folder, 'package.json'))]) {
    const require = createRequire(base);
    let manifest: string;
    try {
      manifest = require.resolve('onnxruntime-node/package.json');
    } catch {
      continue;
    }
    if ((require(manifest) as { version: string }).version === ONNX_VERSION) return dirname(manifest);
  }
  throw new Error(`onnxruntime-node ${ONNX_VERSION} is not installed. Run \`npx x-train-setup\`.`);
}

/** The variables of the process itself, which a worker's `process.env` need not agree with. */
const processVariables = (): Record<string, string | undefined> =>
  (process.report.getReport() as { environmentVariables: Record<string, string> }).environmentVariables;

export function loadBinding(folder: string): Binding {
  // It would send reports of its use to its makers. A worker's variables are a copy, which the library does not see.
  if (!isMainThread && processVariables().ORT_DISABLE_TELEMETRY !== '1')
    throw new Error(
      'In a worker thread, onnxruntime-node needs ORT_DISABLE_TELEMETRY=1 in the environment of the process.',
    );
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const require = createRequire(join(folder, 'package.json'));
  const { env } = require('onnxruntime-common') as { env: { logLevel: string } };
  const { logLevel } = env;
  try {
    const loaded = require('./dist/binding.js') as { binding: { InferenceSession: Binding }; initOrt(): void };
    env.logLevel = 'fatal';
    loaded.initOrt();
    return loaded.binding.InferenceSession;
  } catch (cause) {
    throw new Error(`onnxruntime-node does not load on this system (${(cause as Error).message.split('\n')[0]}).`, {
      cause,
    });
  } finally {
    env.logLevel = logLevel;
  }
}

/** Loading is done when it returns, though it gives a promise. */
export function openSession(Session: Binding, model: Uint8Array, options: object): NodeSession {
  const session = new Session();
  const loading = session.loadModel(model.buffer, model.byteOffset, model.byteLength, {
    logSeverityLevel: 4,
    ...options,
  });
  loading.catch(() => {});
  try {
    void session.inputMetadata;
  } catch {
    throw new Error(`ONNX Runtime failed: ${/Error: (.*)/.exec(inspect(loading))?.[1]}`);
  }
  return session;
}
