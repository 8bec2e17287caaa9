import * as tf from '@tensorflow/tfjs';
import { startOnnx, type OnnxOptions, type StartedOnnx } from '@x/executor-onnx';
import { environmentVariable, onnxFolders, ownCores } from '#platform/runtime/host';
import { readBack } from '../compile/running/residence.ts';
import { asyncExecutors, executors } from '../compile/step-compiler.ts';
import { runEagerOpsOnExecutor } from './eager-on-executor.ts';

export type OnnxProvider = OnnxOptions['provider'];

/** More threads than these gain little, and each graph has its own. */
const MAX_DEFAULT_THREADS = { cpu: 8, wasm: 4, webgpu: 1 };

/** A provider is started once for each number of threads. */
const started = new Map<string, StartedOnnx>();
let lastAsked: number | undefined;

async function start(provider: OnnxProvider, asked = lastAsked): Promise<StartedOnnx> {
  const threads = asked ?? Math.min(ownCores(), MAX_DEFAULT_THREADS[provider]);
  const key = provider === 'webgpu' ? provider : `${provider} ${threads}`;
  const staysOnGpu = environmentVariable('X_TRAIN_ONNX') === 'gpu-only';
  if (!started.has(key)) started.set(key, await startOnnx({ provider, threads, folders: onnxFolders(), staysOnGpu }));
  lastAsked = asked;
  return started.get(key)!;
}

/** Makes a provider of ONNX Runtime run steps and large eager ops, and gives the number of its threads. */
export async function useOnnx(provider: OnnxProvider, asked?: number): Promise<number> {
  const { executor, threads } = await start(provider, asked);
  // What cannot wait for a browser's GPU runs in WebAssembly.
  const immediate = executor.isAsync ? (await start('wasm', asked)).executor : executor;
  const onCpu = provider === 'webgpu' && !executor.isAsync ? (await start('cpu', asked)).executor : immediate;
  await useJavaScript();
  executors.set('cpu', immediate);
  if (executor.isAsync) asyncExecutors.set('cpu', executor);
  runEagerOpsOnExecutor(onCpu);
  return threads;
}

export async function useJavaScript(): Promise<void> {
  await readBack();
  for (const byBackend of [executors, asyncExecutors]) byBackend.delete('cpu');
  await tf.setBackend('cpu');
  // Or it prints a banner of its own about the native addon.
  Object.assign(tf.backend(), { firstUse: false });
}
