import { GraphBuilder, type Attrs, type Graph, type Value } from '@x/graph';
import type { StepExecutor } from '../compile/step-compiler.ts';

class IndexChecker extends GraphBuilder {
  override apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    if (op !== 'gather' && op !== 'scatterAdd' && op !== 'scatterSet') return super.apply(op, inputs, attrs);
    const indices = inputs.at(-1)!;
    const limit = (attrs.size as number | undefined) ?? inputs[0]!.shape[(attrs.axis as number | undefined) ?? 0]!;
    const isBelow = this.op('less', [indices, limit]);
    const isValid = op === 'scatterAdd' ? isBelow : this.op('and', [isBelow, this.op('lessEqual', [0, indices])]);
    const checked = this.op('check', [indices, isValid], { message: `An index is not in [0, ${limit}).` });
    return super.apply(op, inputs.with(-1, checked), attrs);
  }
}

function withChecks(graph: Graph): Graph {
  const b = new IndexChecker();
  const values = b.replay(graph, [
    ...graph.inputs.map((type) => b.input(type)),
    ...graph.state.map((type) => b.state(type)),
  ]);
  return b.finish(
    graph.outputs.map((output) => values[output]!),
    graph.updates.map((update) => values[update]!),
  );
}

/** Adds index checks to an executor's graphs, because TensorFlow's GPU kernels give zeros for an index out of range. */
export const checkingIndices = (executor: StepExecutor): StepExecutor => ({
  store: (type, elements) => executor.store(type, elements),
  prepare: (graph) => executor.prepare(withChecks(graph)),
  optimize: (graph) => executor.optimize(withChecks(graph)),
});
