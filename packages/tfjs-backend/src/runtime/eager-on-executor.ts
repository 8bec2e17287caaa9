import * as tf from '@tensorflow/tfjs';
import type { CpuExecutor } from '@x/executor-cpu';
import { sizeOf, type Elements } from '@x/graph';
import { GRAPH_OP, isSpeltOut } from '@x/tfjs-patches/internal';
import { hasTranslation } from '../compile/kernels/register.ts';
import { isNewerInExecutor } from '../compile/running/buffers.ts';
import { StepCompiler } from '../compile/step-compiler.ts';
import { lending, recycleWhenFreed } from './private-data.ts';

/** JavaScript is done with fewer elements than this before a graph has started. */
const MIN_ELEMENTS = 1024;
/** These do much for each element. */
const HEAVY = new RegExp(`MatMul|Conv|Pool|Einsum|${GRAPH_OP}`);
const MIN_ELEMENTS_IF_HEAVY = 128;
/** These move no element. */
const CHEAP = /^(Reshape|Identity|ExpandDims|Complex|Real|Imag|OnesLike|ZerosLike)$/;

type Call = Parameters<tf.KernelFunc>[0];

let executor: CpuExecutor | undefined;
let isInstalled = false;
let isRunning = false;

function elementsIn({ inputs, attrs }: Call): number {
  // A draw of weights always goes to the executor, since the erf of JavaScript's backend is rougher.
  if (attrs?.op === 'truncatedNormal') return Infinity;
  // A draw, a tiling or a one-hot has a small input and a large output.
  let count = sizeOf((attrs?.attrs as { shape?: number[] } | undefined)?.shape ?? []);
  for (const name in inputs) {
    if (inputs[name]?.dtype === 'string') return 0;
    // JavaScript's kernels get complex numbers wrong when they broadcast.
    if (inputs[name]?.dtype === 'complex64') return Infinity;
    count += inputs[name] ? sizeOf(inputs[name].shape) : 0;
  }
  return count * sizeOf((attrs?.reps as number[] | undefined) ?? []) * Number(attrs?.depth ?? 1);
}

/** A variable whose value tfjs has is read where it lies, like any tensor. As state it would be copied after each change. */
function withPlainTensors(inputs: Call['inputs']): Call['inputs'] {
  const plain = (input: unknown): unknown =>
    input instanceof tf.Variable && !isNewerInExecutor(input) ? tf.clone(input) : input;
  if (Array.isArray(inputs)) return inputs.map(plain) as never;
  return Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, plain(input)])) as never;
}

const recycle = (array: Elements): void => executor?.recycle(array);

/** Makes the JavaScript backend hand all but small ops to an executor, each as a graph of its own, or to none. */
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
        // An op that no graph can stand for says nothing of the next.
        compiler.loadStateDict({ obstacle: null });
      }
    };
    tf.unregisterKernel(kernelName, 'cpu');
    tf.registerKernel({ ...stock, kernelFunc });
  }
}
