import * as tf from '@tensorflow/tfjs';
import type { Elements, Value } from '@x/graph';
import { GRAPH_OP, repairKernelsOf, type GraphOpAttrs } from '@x/tfjs-patches/internal';
import { GRAPH_BACKEND, graphBackend, isPlaceholder } from '../recording/graph-backend.ts';
import { FallbackReasons } from '../recording/fallback-reasons.ts';
import { recording, type Recording } from '../recording/recording.ts';
import { arithmetic } from './arithmetic.ts';
import { layout } from './layout.ts';
import { pictures } from './pictures.ts';
import type { Translation } from './translation.ts';
import { windows } from './windows.ts';

type Inputs = Record<string, tf.TensorInfo | undefined> | tf.TensorInfo[];

const translations: Record<string, Translation | undefined> = {
  ...arithmetic,
  ...layout,
  ...windows,
  ...pictures,
  [GRAPH_OP]: (b, inputs: Value[], { op, attrs }: GraphOpAttrs) => b.apply(op, inputs, attrs),
};

export const hasTranslation = (kernelName: string): boolean => translations[kernelName] !== undefined;

function mapInputs<Result>(
  inputs: Inputs,
  change: (input: tf.TensorInfo) => Result,
): Record<string, Result> | Result[] {
  if (Array.isArray(inputs)) return inputs.map(change);
  const changed: Record<string, Result> = {};
  for (const name in inputs) if (inputs[name]) changed[name] = change(inputs[name]);
  return changed;
}

const registered = new Set<string>();

/** Registers a kernel with the recording backend, unless it is registered already. */
export function registerGraphKernel(kernelName: string): void {
  if (registered.has(kernelName)) return;
  registered.add(kernelName);
  if (tf.getKernel(kernelName, GRAPH_BACKEND)) return;
  tf.registerKernel({
    kernelName,
    backendName: GRAPH_BACKEND,
    kernelFunc: ({ inputs, attrs }) => record(kernelName, inputs, attrs),
  });
}

/**
 * Registers all of tfjs's kernels with the recording backend, and wraps them in the same patches as on real backends.
 */
export function registerGraphKernels(): void {
  for (const { kernelName } of tf.getKernelsForBackend('cpu')) registerGraphKernel(kernelName);
  Object.keys(translations).forEach(registerGraphKernel);
  repairKernelsOf(GRAPH_BACKEND);
}

function record(name: string, inputs: Inputs, attrs: tf.NamedAttrMap | undefined): tf.TensorInfo | tf.TensorInfo[] {
  const call = recording()!;
  const translate = translations[name];
  if (!translate) return runEagerly(call, name, inputs, attrs);
  let outputs: Value | Value[];
  try {
    if (attrs?.dtype === 'string' || typeof attrs?.value === 'string') throw new TypeError('A graph has no strings.');
    outputs = translate(call, mapInputs(inputs, (input) => call.traced(input)) as never, attrs as never);
  } catch {
    // If the translation fails, the real kernel runs: it either supports this use or throws tfjs's usual error.
    return runEagerly(call, name, inputs, attrs);
  }
  return Array.isArray(outputs) ? outputs.map((output) => call.tensor(output)) : call.tensor(outputs);
}

/** Runs a kernel on the real backend, after computing its inputs. Its outputs enter the trace as feeds. */
function runEagerly(
  call: Recording,
  name: string,
  inputs: Inputs,
  attrs: tf.NamedAttrMap | undefined,
): tf.TensorInfo | tf.TensorInfo[] {
  const real = mapInputs(inputs, (input) => {
    if (input.dtype === 'string') {
      call.fallbackReason ??= FallbackReasons.strings;
      const { dataId, shape } = input;
      return isPlaceholder(dataId)
        ? call.suspend(() => tf.engine().makeTensor(dataId.elements as never, shape, 'string'))
        : input;
    }
    const value = call.traced(input);
    if (value.node.isDynamic) call.fallbackReason ??= FallbackReasons.kernel(name);
    return call.compute([value])[0]!;
  });
  const outputs = call.suspend(() => tf.engine().runKernel(name, real as tf.NamedTensorMap, attrs));
  const feed = ({ dataId, shape, dtype }: tf.Tensor): tf.TensorInfo => {
    if (dtype === 'string') call.fallbackReason ??= FallbackReasons.strings;
    return { dataId: graphBackend.write(tf.engine().readSync(dataId) as Elements, shape, dtype), shape, dtype };
  };
  return Array.isArray(outputs) ? outputs.map(feed) : feed(outputs);
}
