// A step is two executables. The front gives the outputs, such as the loss, and the back updates the state. The caller
// waits only for the front, and so prepares and sends the next batch while the device works on the backward pass.
import { valueTypes, type Graph, type GraphNode } from '@x/graph';

/** A function from some values of a graph to others, by their numbers there. */
export interface Stage {
  args: number[];
  /** Each with the number of its first output. */
  nodes: { node: GraphNode; first: number }[];
  results: number[];
  /** For each of the first results, the argument whose memory it takes over. */
  donated: number[];
}

/** The front hands over what these give. The back computes all else again, as XLA fuses that into its readers. */
const COSTLY = new Set([
  ...['matMul', 'conv', 'convInputGrad', 'convFilterGrad', 'pool', 'poolGrad', 'scan', 'fft'],
  ...['reduce', 'argMax', 'cumulate', 'topK', 'scatterAdd', 'randomBits'],
]);

export function split(graph: Graph): { front: Stage; back: Stage } {
  let first = valueTypes({ ...graph, nodes: [] }).length;
  const placed = graph.nodes.map((node) => ({ node, first: (first += node.outputs.length) - node.outputs.length }));
  const numbersOf = ({ node, first }: Stage['nodes'][number]): number[] => node.outputs.map((_, at) => first + at);

  function stageOf(results: number[], given: ReadonlySet<number>, donated: number[]): Stage {
    const needed = new Set([...results, ...donated]);
    const nodes = placed.toReversed().filter((entry) => {
      if (!numbersOf(entry).some((number) => needed.has(number) && !given.has(number))) return false;
      for (const number of numbersOf(entry)) needed.delete(number);
      for (const input of entry.node.inputs) needed.add(input);
      return true;
    });
    return { args: [...needed].sort((a, b) => a - b), nodes: nodes.reverse(), results, donated };
  }

  const front = stageOf([...graph.outputs], new Set(), []);
  const kept = new Set([...graph.outputs, ...front.nodes.filter(({ node }) => COSTLY.has(node.op)).flatMap(numbersOf)]);
  const changed = [...graph.updates.keys()].filter((at) => graph.updates[at] !== graph.inputs.length + at);
  const back = stageOf(
    changed.map((at) => graph.updates[at]!),
    kept,
    changed.map((at) => graph.inputs.length + at),
  );
  const sourceCount = graph.inputs.length + graph.state.length;
  front.results.push(...back.args.filter((number) => number >= sourceCount && !graph.outputs.includes(number)));
  return { front, back };
}
