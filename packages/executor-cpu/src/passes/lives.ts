import { valueTypes, type Graph } from '@x/graph';
import { sizeInMemory } from '../memory/views.ts';

/** A life says which node produces a value and which nodes read it, by their indices in the graph. */
export interface Life {
  size: number;
  /** The producer is -1 for an input or a state tensor. */
  producer: number;
  readers: number[];
}

export interface Lives {
  values: Life[];
  /** For each node, the number of its first output. */
  firstOutputs: number[];
}

export function livesOf(graph: Graph): Lives {
  const values = valueTypes(graph).map((type): Life => ({ size: sizeInMemory(type), producer: -1, readers: [] }));
  let count = graph.inputs.length + graph.state.length;
  const firstOutputs = graph.nodes.map(({ inputs, outputs }, node) => {
    for (const input of inputs) values[input]!.readers.push(node);
    for (let place = 0; place < outputs.length; place++) values[count++]!.producer = node;
    return count - outputs.length;
  });
  return { values, firstOutputs };
}
