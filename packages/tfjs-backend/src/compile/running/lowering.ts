import { GraphBuilder, type Value } from '@x/graph';
import type { TraceNode, Traced } from '../recording/trace.ts';

/** Writes the marks of one way through a step as a graph. The caller says what the feeds and the variables become. */
export class Lowering extends GraphBuilder {
  readonly #values = new Map<Traced, Value>();

  /** Lets these values of the graph stand for a mark's outputs. */
  define({ outputs }: TraceNode, values: readonly Value[]): void {
    outputs.forEach((output, index) => this.#values.set(output, values[index]!));
  }

  /** Writes a mark that is an op. */
  write(node: TraceNode): void {
    this.origin = node.origin;
    this.define(node, this.apply(node.op, this.valuesOf(node.inputs), node.attrs));
  }

  valuesOf(traced: readonly Traced[]): Value[] {
    return traced.map((each) => this.#values.get(each)!);
  }
}

/** These marks, and all that they are computed from. */
export function withDependencies(nodes: readonly TraceNode[]): Set<TraceNode> {
  // A Set's iterator also visits what is added on the way.
  const needed = new Set(nodes);
  for (const { inputs } of needed) for (const { node } of inputs) needed.add(node);
  return needed;
}
