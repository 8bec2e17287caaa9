import * as tf from '@tensorflow/tfjs';
import type { CpuExecutor } from '@x/executor-cpu';
import { sizeOf, type Elements } from '@x/graph';
import { GRAPH_OP, isSpeltOut } from '@x/tfjs-patches/internal';
import { hasTranslation } from '../compile/kernels/register.ts';
import { isNewerInExecutor } from '../compile/running/buffers.ts';
import { StepCompiler } from '../compile/step-compiler.ts';
import { lending, recycleWhenFreed } from './private-data.ts';

/** An op on fewer elements than this runs in JavaScript, which is faster than starting a graph. */
const MIN_ELEMENTS = 1024;
/** These kernels do a lot of work for each element, so a graph pays off at a smaller size. */
const HEAVY = new RegExp(`MatMul|Conv|Pool|Einsum|${GRAPH_OP}`);
const MIN_ELEMENTS_IF_HEAVY = 128;
/** These kernels do next to no work, so they always stay in JavaScript. */
const CHEAP = /^(Reshape|Identity|ExpandDims|Complex|Real|Imag|OnesLike|ZerosLike)$/;

type Call = Parameters<tf.KernelFunc>[0];

let executor: CpuExecutor | undefined;
let isInstalled = false;
let isRunning = false;

function elementsIn({ inputs, attrs }: Call): number {
  // `truncatedNormal` always runs on the executor, because the JavaScript backend's erf is less accurate.
  if (attrs?.op === 'truncatedNormal') return Infinity;
  // Random draws, tiles and one-hots have small inputs, so the size of their output is counted.
  let count = sizeOf((attrs?.attrs as { shape?: number[] } | undefined)?.shape ?? []);
  for (const name in inputs) {
    if (inputs[name]?.dtype === 'string') return 0;
    // Complex ops always run on the executor, because the JavaScript kernels broadcast complex numbers wrongly.
    if (inputs[name]?.dtype === 'complex64') return Infinity;
    count += inputs[name] ? sizeOf(inputs[name].shape) : 0;
  }
  return count * sizeOf((attrs?.reps as number[] | undefined) ?? []) * Number(attrs?.depth ?? 1);
}

/** Passes variables as plain tensors if tfjs has their value. As graph state, they would be copied on each change. */
function withPlainTensors(inputs: Call['inputs']): Call['inputs'] {
  const plain = (input: unknown): unknown =>
    input instanceof tf.Variable && !isNewerInExecutor(input) ? tf.clone(input) : input;
  if (Array.isArray(inputs)) return inputs.map(plain) as never;
  return Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, plain(input)])) as never;
}

const recycle = (array: Elements): void => executor?.recycle(array);

/** Makes the JavaScript backend run each large op as a graph on `chosen`. Undefined turns that off. */
export function runEagerOpsOn(chosen: CpuExecutor | undefined): void {
  executor = chosen;
  if (isInstalled || !chosen) return;
  isInstalled = true;
  const run = (name: unknown, inputs: unknown, attrs: unknown): unknown =>
    tf.engine().runKernel(name as string, inputs as tf.NamedTensorMap, attrs as tf.NamedAttrMap);
  const compiler = new StepCompiler(run, { maxGraphs: 1024, warn() {} }, () => executor);

  for (const stock of tf.getKernelsForBackend('cpu')) {
    const { kernelName } = stock;
    if (!(hasTranslation(kernelName) || isSpeltOut(kernelName)) || CHEAP.test(kernelName)) continue;
    const least = HEAVY.test(kernelName) ? MIN_ELEMENTS_IF_HEAVY : MIN_ELEMENTS;
    const kernelFunc: tf.KernelFunc = (call) => {
      if (isRunning) return lending(false, () => stock.kernelFunc(call));
      if (!executor || elementsIn(call) < least) return stock.kernelFunc(call);
      isRunning = true;
      try {
        const runOp = (): tf.Tensor =>
          compiler.call([kernelName, withPlainTensors(call.inputs), call.attrs]) as tf.Tensor;
        const outputs = lending(true, () => tf.tidy(runOp));
        for (const output of [outputs].flat()) recycleWhenFreed(output, recycle);
        return outputs;
      } finally {
        isRunning = false;
        // The fallback is reset, because one op that cannot be a graph must not make all later ops run in JavaScript.
        compiler.loadStateDict({ obstacle: null });
      }
    };
    tf.unregisterKernel(kernelName, 'cpu');
    tf.registerKernel({ ...stock, kernelFunc });
  }
}
