import * as tf from '@tensorflow/tfjs';
import { allocate, type Graph, type Type } from '@x/graph';
import { Recording } from './recording/recording.ts';
import { TraceNode, PseudoOp, type Traced } from './recording/trace.ts';
import { Lowering, withDependencies } from './running/lowering.ts';

/**
 * A self-contained graph of a function, for export. Numbers that the function took from JavaScript are constants in it.
 */
export interface RecordedGraph {
  graph: Graph;
  /**
   * The variable or captured tensor behind each entry of the graph's state. The caller disposes of the captured
   * tensors.
   */
  state: tf.Tensor[];
}

/**
 * A recording whose arguments have no values, so it throws where an ordinary one would fall back to eager execution.
 */
class DryRecording extends Recording {
  override compute(values: readonly Traced[]): tf.Tensor[] {
    if (this.fallbackReason) throw new Error(`It cannot be a graph: ${this.fallbackReason}.`);
    return super.compute(values);
  }
}

/** Records what `run` does with tensors of these types, and computes none of it. It must not assign to a variable. */
export function recordGraph(types: readonly Type[], run: (inputs: tf.Tensor[]) => tf.Tensor[]): RecordedGraph {
  const call = new DryRecording(new TraceNode());
  try {
    const inputs = types.map((type) => call.feed(type, allocate({ ...type, shape: [0] }), true));
    let outputs: Traced[] = [];
    call.record(() =>
      tf.tidy(() => {
        outputs = run(inputs.map((input) => call.tensor(input))).map((output) => call.traced(output));
      }),
    );
    if (call.fallbackReason) throw new Error(`It cannot be a graph: ${call.fallbackReason}.`);
    return graphOf(call, outputs);
  } finally {
    for (const undo of call.undo) undo();
    call.close();
  }
}

function graphOf(call: Recording, results: Traced[]): RecordedGraph {
  const nodes = call.node.trace();
  if (nodes.some(({ op }) => op === PseudoOp.assign))
    throw new Error('It changes a variable, as a stateful layer does, and a graph of its own keeps no state.');
  const needed = withDependencies(results.map(({ node }) => node));
  const b = new Lowering();
  const state: tf.Tensor[] = [];
  let [feeds, captures] = [0, 0];
  for (const node of nodes) {
    const elements = node.op === PseudoOp.feed && call.feeds[feeds++];
    const captured = node.op === PseudoOp.captured && call.captured[captures++];
    const type = node.outputs[0]!;
    if (elements && node.isDynamic) b.define(node, [b.input(type)]);
    else if (!needed.has(node)) continue;
    else if (elements) b.define(node, [b.constant(Array.from(elements), type.shape, type.dtype)]);
    else if (captured || node.op === PseudoOp.variable) {
      state.push(captured ? tf.clone(captured) : (node.attrs.variable as tf.Variable));
      b.define(node, [b.state(type)]);
    } else b.write(node);
  }
  return { graph: b.finish(b.valuesOf(results)), state };
}
