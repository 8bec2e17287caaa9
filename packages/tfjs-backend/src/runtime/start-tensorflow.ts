import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs';
import { TensorFlowExecutor } from '@x/executor-tensorflow';
import { loadAddon, mendBinding, missingForGpu, runOnAddon } from '@x/executor-tensorflow/internal';
import type { Type } from '@x/graph';
import { GRAPH_OP, repairKernelsOf, type GraphOpAttrs } from '@x/tfjs-patches/internal';
import { executors } from '../compile/step-compiler.ts';
import type { NativeBackend } from '../data/native-backend.ts';
import { checkGpu } from './check-gpu.ts';
import { checkingIndices } from './check-indices.ts';
import { chooseOwnGpu } from './own-gpu.ts';
import { withThreads, type Choice, type Wish } from './placement.ts';

interface NativeSettings {
  device: 'gpu' | 'cpu';
  threads: number;
  version: string;
}

/** TensorFlow reads its settings once in a process. */
let started: NativeSettings | undefined;
let gpuCheck: Promise<void> | undefined;

/** Makes native TensorFlow the backend, or throws an error that says what is missing. */
export async function start({ device, threads }: Wish, cores: number): Promise<Choice> {
  started ??= await load(device === 'gpu' ? device : 'cpu', threads, cores);
  if (device === 'gpu' && started.device !== 'gpu') throw new Error(missingForGpu());
  if ((device === 'cpu' && started.device !== 'cpu') || (threads ?? started.threads) !== started.threads) {
    throw new Error(
      `TensorFlow already runs on the ${started.device} with ${started.threads} threads, and that cannot change in a process. ` +
        'Give device and threads to the first call of useRuntime.',
    );
  }
  if (started.device === 'gpu') {
    const roundsFactors = process.env.NVIDIA_TF32_OVERRIDE !== '0';
    await (gpuCheck ??= checkGpu(executors.get('tensorflow')!, 'under libtensorflow', { roundsFactors }));
  }
  await tf.setBackend('tensorflow');
  const where = started.device === 'gpu' ? 'the GPU' : `the CPU, ${withThreads(started.threads)}`;
  return {
    placement: { executor: 'tensorflow', backend: 'tensorflow', ...started },
    line: `Using native TensorFlow ${started.version} on ${where}.`,
  };
}

async function load(device: 'gpu' | 'cpu', asked: number | undefined, cores: number): Promise<NativeSettings> {
  const { env } = process;
  const threads =
    [asked, Number(env.TF_NUM_INTRAOP_THREADS)].find((count) => Number.isInteger(count) && count! > 0) ?? cores;
  env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  env.TF_NUM_INTRAOP_THREADS = String(threads);
  env.TF_NUM_INTEROP_THREADS ??= String(threads);
  // oneDNN is turned on, because TensorFlow leaves it off on some processors, where convolutions take twice as long.
  if (process.arch === 'x64') env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  if (device === 'cpu') env.CUDA_VISIBLE_DEVICES = '-1';
  else chooseOwnGpu();
  if (device !== 'cpu' && ['/dev/nvidiactl', '/dev/dxg'].some((file) => existsSync(file))) {
    // These settings turn off TF32 and make ops deterministic, which an exact resume needs.
    env.NVIDIA_TF32_OVERRIDE ??= '0';
    env.TF_DETERMINISTIC_OPS ??= '1';
  }

  loadAddon(createRequire(import.meta.url));
  await tf.setBackend('tensorflow');
  const backend = tf.backend() as NativeBackend;
  backend.binding = mendBinding(backend.binding);
  registerGraphOp(backend);
  repairKernelsOf('tensorflow');
  const executor = new TensorFlowExecutor();
  executors.set('tensorflow', backend.isUsingGpuDevice ? checkingIndices(executor) : executor);
  const { TF_Version: version } = backend.binding;
  return { device: backend.isUsingGpuDevice ? 'gpu' : 'cpu', threads, version };
}

/** Runs eager graph ops through the executor's lowering, so that eager and compiled steps use the same kernels. */
function registerGraphOp(backend: NativeBackend): void {
  const kernelFunc: tf.KernelFunc = (call) => {
    const [inputs, { op, attrs }] = [call.inputs as unknown as tf.Tensor[], call.attrs as unknown as GraphOpAttrs];
    const handles = backend
      .getInputTensorIds(inputs)
      .map((id, index) => ({ id, dtype: inputs[index]!.dtype as Type['dtype'], shape: inputs[index]!.shape }));
    return runOnAddon(backend.binding, op, handles, attrs).map((output) => backend.createOutputTensor(output));
  };
  tf.registerKernel({ kernelName: GRAPH_OP, backendName: 'tensorflow', kernelFunc });
}
