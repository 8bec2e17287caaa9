import type { Graph } from '@x/graph';
import { ranges } from '../lowering/checks.ts';
import { livesOf } from './lives.ts';

/**
 * The nodes that the checks of a batch need, without those that depend on state. State can be written in place only
 * after the last check, so these are planned first. A key-value cache would otherwise be copied for each token.
 */
export function earlyNodes(graph: Graph): { firstOutputs: number[]; computed: Set<number>; checked: Set<number> } {
  const { values, firstOutputs } = livesOf(graph);
  const isOfBatch = values.map((_, value) => value < graph.inputs.length);
  const [computed, checked] = [new Set<number>(), new Set<number>()];
  graph.nodes.forEach(({ op, inputs, outputs }, node) => {
    isOfBatch.fill(
      inputs.every((input) => isOfBatch[input]),
      firstOutputs[node],
      firstOutputs[node]! + outputs.length,
    );
    if (ranges[op] && isOfBatch[inputs.at(-1)!]) checked.add(node);
  });
  // A Set's iterator also visits what is added on the way.
  const needed = new Set([...checked].map((node) => graph.nodes[node]!.inputs.at(-1)!));
  for (const value of needed) {
    const { producer } = values[value]!;
    if (producer < 0) continue;
    computed.add(producer);
    for (const input of graph.nodes[producer]!.inputs) needed.add(input);
  }
  return { firstOutputs, computed, checked };
}
