import { GraphBuilder, type Value } from '@x/graph';
import type { TraceNode, Traced } from '../recording/trace.ts';

/**
 * Writes the nodes of a trace into a graph. The caller decides what feeds and variables become, and calls `define` for
 * them.
 */
export class Lowering extends GraphBuilder {
  readonly #values = new Map<Traced, Value>();

  /** Makes these values of the graph stand for a node's outputs. */
  define({ outputs }: TraceNode, values: readonly Value[]): void {
    outputs.forEach((output, index) => this.#values.set(output, values[index]!));
  }

  /** Adds an ordinary op of the trace to the graph. Its inputs must have been defined or written before. */
  write(node: TraceNode): void {
    this.origin = node.origin;
    this.define(node, this.apply(node.op, this.valuesOf(node.inputs), node.attrs));
  }

  valuesOf(traced: readonly Traced[]): Value[] {
    return traced.map((each) => this.#values.get(each)!);
  }
}

/** Collects these nodes and all the nodes that they are computed from. */
export function withDependencies(nodes: readonly TraceNode[]): Set<TraceNode> {
  // A Set's iterator also visits items that are added during the loop, so this finds indirect inputs too.
  const needed = new Set(nodes);
  for (const { inputs } of needed) for (const { node } of inputs) needed.add(node);
  return needed;
}
