import * as tf from '@tensorflow/tfjs';
import { allocate, type Graph, type Type } from '@x/graph';
import { Recording } from './recording/recording.ts';
import { Mark, Source, type Traced } from './recording/trail.ts';
import { WayWriter, withSources } from './running/way-writer.ts';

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
      tf.tidy(() => {
        outputs = run(inputs.map((input) => call.tensor(input))).map((output) => call.traced(output));
      }),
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
  const needed = withSources(results.map(({ mark }) => mark));
  const b = new WayWriter();
  const state: tf.Tensor[] = [];
  let [feeds, captures] = [0, 0];
  for (const mark of marks) {
    const elements = mark.op === Source.feed && call.feeds[feeds++];
    const captured = mark.op === Source.captured && call.captured[captures++];
    const type = mark.outputs[0]!;
    if (elements && mark.varies) b.define(mark, [b.input(type)]);
    else if (!needed.has(mark)) continue;
    else if (elements) b.define(mark, [b.constant(Array.from(elements), type.shape, type.dtype)]);
    else if (captured || mark.op === Source.variable) {
      state.push(captured ? tf.clone(captured) : (mark.attrs.variable as tf.Variable));
      b.define(mark, [b.state(type)]);
    } else b.write(mark);
  }
  return { graph: b.finish(b.valuesOf(results)), state };
}
