import { findGpu, ONNX_VERSION, startOnnx as startProvider, type OnnxExecutor } from '@x/executor-onnx';
import { IS_NODE } from '@x/platform';
import { environmentVariable, onnxFolders, ownCores } from '#platform/runtime/host';
import { checkGpu } from './check-gpu.ts';
import { withThreads, type Choice, type Wish } from './placement.ts';
import { useKernels } from './start-cpu.ts';

/** The default is low, because more threads gain little and each graph has its own thread pool. */
const MAX_DEFAULT_THREADS = 8;

/** A provider is started once for each number of threads. */
const started = new Map<string, OnnxExecutor<boolean>>();
let lastAsked: number | undefined;
let gpuCheck: Promise<void> | undefined;

async function openProvider(provider: 'cpu' | 'webgpu', threads: number): Promise<OnnxExecutor<boolean>> {
  const key = `${provider} ${threads}`;
  const staysOnGpu = environmentVariable('X_TRAIN_ONNX') === 'gpu-only';
  const executor =
    started.get(key) ?? (await startProvider({ provider, threads, folders: await onnxFolders(), staysOnGpu }));
  started.set(key, executor);
  return executor;
}

/** Starts ONNX Runtime. With `device: 'auto'`, it uses the CPU in Node and WebGPU in a browser. */
export async function startOnnx({ device, threads: asked = lastAsked }: Wish): Promise<Choice> {
  const shared = { executor: 'onnx', backend: 'cpu', version: ONNX_VERSION } as const;
  lastAsked = asked;
  if (device === 'cpu' || (device === 'auto' && IS_NODE)) {
    const threads = asked ?? Math.min(ownCores(), MAX_DEFAULT_THREADS);
    await useKernels(asked, await openProvider('cpu', threads));
    return {
      placement: { ...shared, provider: 'cpu', device: 'cpu', threads },
      line: `Using ONNX Runtime ${ONNX_VERSION} on the CPU, ${withThreads(threads)}.`,
    };
  }

  const gpu = await findGpu().catch(() => undefined);
  // WebGPU is tried even if no GPU was found, since Windows has a software adapter that needs no Vulkan.
  const executor = await openProvider('webgpu', 1).catch((cause: Error) => {
    throw new Error(`No GPU can be used. ${gpu ? cause.message : 'WebGPU finds no adapter.'}`, { cause });
  });
  await (gpuCheck ??= checkGpu(executor, gpu?.name ?? 'WebGPU'));
  await useKernels(asked, executor);
  const isSoftware = gpu?.isSoftware !== false;
  return {
    placement: { ...shared, provider: 'webgpu', device: 'gpu', threads: 1 },
    line: `Using ONNX Runtime ${ONNX_VERSION} on WebGPU${gpu ? `: ${gpu.name}` : ''}${isSoftware ? ', a software adapter, which is slow' : ''}.`,
    isSurprising: isSoftware,
  };
}
