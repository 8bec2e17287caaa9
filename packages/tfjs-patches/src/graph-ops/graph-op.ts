import * as tf from '@tensorflow/tfjs';
import type { Attrs, OpName, Value } from '@x/graph';
import { engine, offTape, retain, runKernel } from '../base/engine.ts';
import { eagerBuilder } from './eager-builder.ts';

/** The kernel through which a backend runs the ops of a graph. Its inputs are a list. */
export const GRAPH_OP = 'GraphOp';

export interface GraphOpAttrs {
  op: OpName;
  attrs: Attrs;
}

function withTfjsOps(op: OpName, inputs: tf.Tensor[], attrs: Attrs): tf.Tensor[] {
  const run = (): tf.Tensor[] => eagerBuilder.apply(op, inputs as Value[], attrs) as tf.Tensor[];
  // An output may be an input, or come twice.
  return tf.tidy(() => run().map((output) => tf.clone(output)));
}

/** The JavaScript backend computes them with its own kernels. */
export function registerGraphOp(): void {
  tf.registerKernel({
    kernelName: GRAPH_OP,
    backendName: 'cpu',
    kernelFunc({ inputs, attrs }) {
      const given = attrs as unknown as GraphOpAttrs;
      return withTfjsOps(given.op, inputs as unknown as tf.Tensor[], given.attrs);
    },
  });
}

/** Runs an op of a graph on tensors. On the tape it is spelt out in tfjs's ops, so that it has every derivative. */
export function graphOps(op: OpName, inputs: tf.Tensor[], attrs: object = {}): tf.Tensor[] {
  if (engine().isTapeOn()) return withTfjsOps(op, inputs, attrs as Attrs);
  return runKernel(GRAPH_OP, inputs, { op, attrs }) as unknown as tf.Tensor[];
}

/** The same for an op with one output. */
export function graphOp(op: OpName, inputs: tf.Tensor[], attrs?: object): tf.Tensor {
  return graphOps(op, inputs, attrs)[0]!;
}

/** What the gradient of an op may use. It must use nothing else, as a compiled step does not run it again. */
export interface Forward<Settings> {
  inputs: tf.Tensor[];
  outputs: tf.Tensor[];
  attrs: Settings;
  isWanted(input: tf.Tensor): boolean;
}

/** Gives the gradients of the inputs, in their order, from those of the outputs that have one. */
export type Backward<Settings> = (dys: tf.Tensor[], forward: Forward<Settings>) => (tf.Tensor | undefined)[];

/** Runs an op as one step on the tape. Its first `results` outputs have a gradient; the others serve `backward`. */
export function withGradient<Settings extends object>(
  op: OpName,
  inputs: tf.Tensor[],
  attrs: Settings,
  backward: Backward<Settings>,
  results = 1,
): tf.Tensor[] {
  const { state } = engine();
  // `backward` cannot be differentiated again.
  if (!engine().isTapeOn() || state.gradientDepth > 1) return graphOps(op, inputs, attrs);
  const outputs = offTape(() => graphOps(op, inputs, attrs));
  const saved = [...inputs, ...outputs].map(retain);
  state.activeTape!.push({
    kernelName: op,
    attrs,
    saved,
    inputs: { ...(inputs as object) },
    outputs: outputs.slice(0, results),
    gradient(dys, isWanted) {
      const gradients = backward(dys, {
        inputs: saved.slice(0, inputs.length),
        outputs: saved.slice(inputs.length),
        attrs,
        isWanted,
      });
      return Object.fromEntries(gradients.map((gradient, index) => [index, gradient && (() => gradient)]));
    },
  });
  return outputs;
}
