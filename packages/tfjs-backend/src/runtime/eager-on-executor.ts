import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { GRAPH_OP } from '@x/tfjs-patches/internal';
import { hasTranslation } from '../compile/kernels/register.ts';
import { executors, StepCompiler, type StepExecutor } from '../compile/step-compiler.ts';

/** JavaScript is done with fewer elements than this before a graph has started. */
const MIN_ELEMENTS = 8192;
/** These do much for each element. */
const HEAVY = new RegExp(`MatMul|Conv|Pool|Einsum|${GRAPH_OP}`);
const MIN_ELEMENTS_IF_HEAVY = 1024;
/** These move no element, or few of many. */
const CHEAP = /^(Reshape|Identity|ExpandDims|Cast|Slice|GatherV2|Complex|Real|Imag|OnesLike|ZerosLike)$/;

/** It draws all first weights, as the erf of JavaScript's backend and of WebGPU is rougher than libtensorflow's. */
let forWeights: StepExecutor | undefined;
let isRunning = false;

type Call = Parameters<tf.KernelFunc>[0];

const drawsWeights = ({ attrs }: Call): boolean => attrs?.op === 'truncatedNormal';

function elementsIn({ inputs, attrs }: Call): number {
  // A draw has a small input and a large output.
  let count = sizeOf((attrs?.attrs as { shape?: number[] } | undefined)?.shape ?? []);
  for (const name in inputs) {
    if (inputs[name]?.dtype === 'string') return 0;
    count += inputs[name] ? sizeOf(inputs[name].shape) : 0;
  }
  return count;
}

/** Makes the JavaScript backend hand its large ops to the executor that goes with it, each as a graph of its own. */
export function runEagerOpsOnExecutor(onCpu: StepExecutor): void {
  const isInstalled = forWeights !== undefined;
  forWeights = onCpu;
  if (isInstalled) return;
  const run = (name: unknown, inputs: unknown, attrs: unknown): unknown =>
    tf.engine().runKernel(name as string, inputs as tf.NamedTensorMap, attrs as tf.NamedAttrMap);
  const [ofOps, ofWeights] = [256, 64].map((maxGraphs) => new StepCompiler(run, { maxGraphs, warn() {} }));

  for (const stock of tf.getKernelsForBackend('cpu')) {
    const { kernelName } = stock;
    if (!hasTranslation(kernelName) || CHEAP.test(kernelName)) continue;
    const least = HEAVY.test(kernelName) ? MIN_ELEMENTS_IF_HEAVY : MIN_ELEMENTS;
    const kernelFunc: tf.KernelFunc = (call) => {
      if (isRunning || !executors.has('cpu') || (elementsIn(call) < least && !drawsWeights(call)))
        return stock.kernelFunc(call);
      const [usual, isDraw] = [executors.get('cpu')!, drawsWeights(call)];
      const compiler = (isDraw ? ofWeights : ofOps)!;
      if (isDraw) executors.set('cpu', forWeights!);
      isRunning = true;
      try {
        return compiler.call([kernelName, call.inputs, call.attrs]) as tf.Tensor;
      } finally {
        isRunning = false;
        executors.set('cpu', usual);
        // An op that no graph can stand for says nothing of the next.
        compiler.loadStateDict({ obstacle: null });
      }
    };
    tf.unregisterKernel(kernelName, 'cpu');
    tf.registerKernel({ ...stock, kernelFunc });
  }
}
