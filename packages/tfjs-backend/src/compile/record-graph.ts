import * as tf from '@tensorflow/tfjs';
import { allocate, GraphBuilder, type Graph, type Type, type Value } from '@x/graph';
import { Recording } from './recording/recording.ts';
import { Mark, Source, type Traced } from './recording/trail.ts';

/** A function as a graph that can leave the process. The numbers that it took from JavaScript are constants. */
export interface RecordedGraph {
  graph: Graph;
  /** For each entry of the state, the variable or the tensor that it is. The caller disposes of the tensors. */
  state: tf.Tensor[];
}

/** The arguments have no values, so nothing that depends on them can be computed. */
class DryRecording extends Recording {
  override compute(values: readonly Traced[]): tf.Tensor[] {
    if (this.obstacle) throw new Error(`It cannot be a graph: ${this.obstacle}.`);
    return super.compute(values);
  }
}

/** Records what `run` does with tensors of these types, and computes none of it. It must not assign to a variable. */
export function recordGraph(types: readonly Type[], run: (inputs: tf.Tensor[]) => tf.Tensor[]): RecordedGraph {
  const call = new DryRecording(new Mark());
  try {
    const inputs = types.map((type) => call.feed(type, allocate({ ...type, shape: [0] }), true));
    let outputs: Traced[] = [];
    call.record(() =>
      tf.tidy(
        () => void (outputs = run(inputs.map((input) => call.tensor(input))).map((output) => call.traced(output))),
      ),
    );
    if (call.obstacle) throw new Error(`It cannot be a graph: ${call.obstacle}.`);
    return graphOf(call, outputs);
  } finally {
    for (const undo of call.undo) undo();
    call.close();
  }
}

function graphOf(call: Recording, results: Traced[]): RecordedGraph {
  const marks = call.mark.way();
  if (marks.some(({ op }) => op === Source.assign))
    throw new Error('It changes a variable, as a stateful layer does, and a graph of its own keeps no state.');
  const needed = new Set(results.map(({ mark }) => mark));
  for (const mark of marks.toReversed()) if (needed.has(mark)) for (const input of mark.inputs) needed.add(input.mark);

  const b = new GraphBuilder();
  const values = new Map<Traced, Value>();
  const state: tf.Tensor[] = [];
  let [feeds, captures] = [0, 0];
  for (const mark of marks) {
    const { op, attrs, inputs, outputs } = mark;
    const elements = op === Source.feed && call.feeds[feeds++];
    const captured = op === Source.captured && call.captured[captures++];
    const [first] = outputs as [Traced];
    if (elements && mark.varies) values.set(first, b.input(first));
    else if (!needed.has(mark)) continue;
    else if (elements) values.set(first, b.constant(Array.from(elements), first.shape, first.dtype));
    else if (captured || op === Source.variable) {
      state.push(captured ? tf.clone(captured) : (attrs.variable as tf.Variable));
      values.set(first, b.state(first));
    } else {
      b.origin = mark.origin;
      b.apply(
        op,
        inputs.map((input) => values.get(input)!),
        attrs,
      ).forEach((value, index) => values.set(outputs[index]!, value));
    }
  }
  return { graph: b.finish(results.map((result) => values.get(result)!)), state };
}
