import type { Graph } from '@x/graph';
import { ranges } from '../lowering/checks.ts';
import { livesOf } from './lives.ts';

/**
 * Finds the range checks that do not depend on state (`checked`), and the nodes that they need (`computed`). These are
 * planned first, because state can be updated in place only after the last check. A key-value cache would otherwise be
 * copied for each token.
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
  // A Set's iterator also visits items that are added during the loop, so this finds indirect inputs too.
  const needed = new Set([...checked].map((node) => graph.nodes[node]!.inputs.at(-1)!));
  for (const value of needed) {
    const { producer } = values[value]!;
    if (producer < 0) continue;
    computed.add(producer);
    for (const input of graph.nodes[producer]!.inputs) needed.add(input);
  }
  return { firstOutputs, computed, checked };
}
