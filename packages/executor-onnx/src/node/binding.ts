import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import type { Elements } from '@x/graph';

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

/** Loads onnxruntime-node from its folder. */
export function loadBinding(folder: string): Binding {
  // It would send reports of its use to its makers.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const require = createRequire(join(folder, 'package.json'));
  const loaded = require('./dist/binding.js') as { binding: { InferenceSession: Binding }; initOrt(): void };
  const { env } = require(join(dirname(require.resolve('onnxruntime-common')), 'index.js')) as {
    env: { logLevel: string };
  };
  const { logLevel } = env;
  env.logLevel = 'fatal';
  loaded.initOrt();
  env.logLevel = logLevel;
  return loaded.binding.InferenceSession;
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
