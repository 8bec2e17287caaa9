import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { GRAPH_OP } from '@x/tfjs-patches';
import { hasTranslation } from '../compile/kernels/register.ts';
import { executors, StepCompiler } from '../compile/step-compiler.ts';

/** JavaScript is done with fewer elements than this before a graph has started. */
const MIN_ELEMENTS = 8192;
/** These do much for each element. */
const HEAVY = new RegExp(`MatMul|Conv|Pool|Einsum|${GRAPH_OP}`);
const MIN_ELEMENTS_IF_HEAVY = 1024;
/** These move no element, or few of many. */
const CHEAP = /^(Reshape|Identity|ExpandDims|Cast|Slice|GatherV2|Complex|Real|Imag|OnesLike|ZerosLike)$/;

let isInstalled = false;
let isRunning = false;

function elementsIn({ inputs, attrs }: Parameters<tf.KernelFunc>[0]): number {
  // A draw has a small input and a large output. One that starts a weight must round as on the other executors.
  if (attrs?.op === 'truncatedNormal') return Infinity;
  let count = sizeOf((attrs?.attrs as { shape?: number[] } | undefined)?.shape ?? []);
  for (const name in inputs) {
    if (inputs[name]?.dtype === 'string') return 0;
    count += inputs[name] ? sizeOf(inputs[name].shape) : 0;
  }
  return count;
}

/** Makes the JavaScript backend hand its large ops to the executor that goes with it, each as a graph of its own. */
export function runEagerOpsOnExecutor(): void {
  if (isInstalled) return;
  isInstalled = true;
  const run = (name: unknown, inputs: unknown, attrs: unknown): unknown =>
    tf.engine().runKernel(name as string, inputs as tf.NamedTensorMap, attrs as tf.NamedAttrMap);
  const compiler = new StepCompiler(run, { maxGraphs: 256, warn() {} });

  for (const stock of tf.getKernelsForBackend('cpu')) {
    const { kernelName } = stock;
    if (!hasTranslation(kernelName) || CHEAP.test(kernelName)) continue;
    const least = HEAVY.test(kernelName) ? MIN_ELEMENTS_IF_HEAVY : MIN_ELEMENTS;
    const kernelFunc: tf.KernelFunc = (call) => {
      if (isRunning || !executors.has('cpu') || elementsIn(call) < least) return stock.kernelFunc(call);
      isRunning = true;
      try {
        return compiler.call([kernelName, call.inputs, call.attrs]) as tf.Tensor;
      } finally {
        isRunning = false;
        // An op that no graph can stand for says nothing of the next.
        compiler.loadStateDict({ signatures: [], obstacle: null });
      }
    };
    tf.unregisterKernel(kernelName, 'cpu');
    tf.registerKernel({ ...stock, kernelFunc });
  }
}
