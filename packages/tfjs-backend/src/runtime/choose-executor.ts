import * as tf from '@tensorflow/tfjs';
import { findGpu, ONNX_VERSION, type Gpu } from '@x/executor-onnx';
import { IS_NODE } from '@x/platform';
import { environmentVariable } from '#platform/runtime/host';
import { startNative } from '#platform/runtime/start-native';
import { useJavaScript, useOnnx, type OnnxProvider } from './start-onnx.ts';

export interface Wish {
  device: 'auto' | 'gpu' | 'cpu' | 'js';
  executor: 'auto' | 'tensorflow' | 'onnx';
  threads: number | undefined;
}

/** Where things run. */
export interface Placement {
  /** What runs compiled steps. There is none on the device `js`. */
  executor: 'tensorflow' | 'onnx' | null;
  /** With the executor `onnx`, which of ONNX Runtime's providers runs them. */
  provider?: OnnxProvider;
  /** tfjs's name for the backend of eager ops: `tensorflow` is native; `cpu` is JavaScript, which hands large ops to `onnx`. */
  backend: 'tensorflow' | 'cpu';
  device: 'gpu' | 'cpu' | 'js';
  threads: number;
  /** The version of libtensorflow or ONNX Runtime, or of tfjs on the device `js`. */
  version: string;
  /** With the executor `tensorflow`, the instruction set of our own kernels, if they are built and run the graphs. */
  kernels?: string;
}

export interface Choice {
  placement: Placement;
  /** One line that says what was chosen. */
  line: string;
  /** Whether that must be said even to a caller who named the device. */
  isSurprising?: boolean;
}

const withThreads = (count: number): string => `${count} thread${count > 1 ? 's' : ''}`;

let gpuSearch: Promise<Gpu | undefined> | undefined;

async function onTensorFlow({ device, threads }: Wish): Promise<Choice> {
  const native = await startNative(device as 'auto', threads);
  const where = native.device === 'gpu' ? 'the GPU' : `the CPU, ${withThreads(native.threads)}`;
  return {
    placement: { executor: 'tensorflow', backend: 'tensorflow', ...native },
    line: `Using native TensorFlow ${native.version} on ${where}${native.kernels ? `, with the ${native.kernels} kernels` : ''}.`,
  };
}

async function onOnnx(provider: OnnxProvider, wish: Wish, gpu?: Gpu): Promise<Choice> {
  const threads = await useOnnx(provider, wish.threads);
  const where = {
    cpu: `on the CPU, ${withThreads(threads)}.`,
    wasm: `in WebAssembly, ${withThreads(threads)}.${IS_NODE ? ' `npx x-train-setup` makes it faster.' : ''}`,
    webgpu: `on WebGPU${gpu ? `: ${gpu.name}` : ''}${gpu && !gpu.isSoftware ? '' : ', a software adapter, which is slow'}.`,
  };
  return {
    placement: {
      executor: 'onnx',
      provider,
      backend: 'cpu',
      device: provider === 'webgpu' ? 'gpu' : 'cpu',
      threads,
      version: ONNX_VERSION,
    },
    line: `Using ONNX Runtime ${ONNX_VERSION} ${where[provider]}`,
    isSurprising: provider === 'webgpu' && gpu?.isSoftware !== false,
  };
}

async function onJavaScript(problems: string[]): Promise<Choice> {
  await useJavaScript();
  return {
    placement: { executor: null, backend: 'cpu', device: 'js', threads: 1, version: tf.version_core },
    line: `Using the JavaScript backend, which is far slower. ${problems.join(' ')}`,
  };
}

/** Starts the best that the wish allows: a real GPU, libtensorflow, ONNX Runtime's CPU, WebAssembly, JavaScript. */
export async function chooseExecutor(wish: Wish): Promise<Choice> {
  const { device, executor } = wish;
  if (device === 'js') return onJavaScript([]);
  if (executor === 'tensorflow') return onTensorFlow(wish);
  const problems: string[] = [];
  const note = (error: Error): undefined => void problems.push(error.message);

  let native: Choice | undefined;
  if (executor === 'auto' && IS_NODE) {
    native = await onTensorFlow(wish).catch((error: Error) => {
      // Only a missing addon or GPU is a reason to go on; a setting that cannot be met is the caller's to mend.
      if (device !== 'gpu' && tf.findBackendFactory('tensorflow')) throw error;
      return note(error);
    });
    if (native?.placement.device === 'gpu') return native;
  }

  const isWasmOnly = environmentVariable('X_TRAIN_ONNX') === 'wasm';
  const gpu = device === 'cpu' ? undefined : await (gpuSearch ??= findGpu().catch(() => undefined));
  if (device === 'gpu' || (gpu?.isSoftware === false && !isWasmOnly)) {
    // A Windows without Vulkan still has its software adapter.
    const choice = await onOnnx('webgpu', wish, gpu).catch((error: Error) =>
      note(gpu ? error : new Error('WebGPU finds no adapter.')),
    );
    if (choice) return choice;
    if (device === 'gpu') throw new Error(`No GPU can be used. ${problems.join(' ')}`);
  }

  const choice =
    native ??
    (IS_NODE && !isWasmOnly ? await onOnnx('cpu', wish).catch(note) : undefined) ??
    (await onOnnx('wasm', wish).catch(note));
  if (choice) return choice;
  if (device === 'auto' && executor === 'auto') return onJavaScript(problems);
  throw new Error(problems.join(' '));
}
