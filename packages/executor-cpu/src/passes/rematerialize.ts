// Gradient checkpointing, found from the graph alone. The forward pass is cut into segments at places where little
// crosses, as between a transformer's blocks. The backward pass then runs each segment again when it first needs it.
import { valueTypes, type Graph, type GraphNode } from '@x/graph';
import { sizeInMemory } from '../memory/views.ts';

/** More segments than these keep more at their borders than they save. */
const MAX_SEGMENTS = 24;

/** For each value: its elements, the node that gives it (-1 for a source), and the nodes that read it. */
interface Life {
  size: number;
  producer: number;
  readers: number[];
}

function livesOf(graph: Graph): Life[] {
  const producers = [...graph.inputs, ...graph.state].map(() => -1);
  graph.nodes.forEach(({ outputs }, index) => producers.push(...outputs.map(() => index)));
  const lives = valueTypes(graph).map((type, value): Life => ({
    size: sizeInMemory(type),
    producer: producers[value]!,
    readers: [],
  }));
  graph.nodes.forEach(({ inputs }, index) => inputs.forEach((input) => lives[input]!.readers.push(index)));
  return lives;
}

/** For each node, the elements that are made before it and that it or a later node before `end` reads. */
function liveSizes(lives: Life[], end: number): Float64Array {
  const sizes = new Float64Array(end + 1);
  for (const { size, producer, readers } of lives) {
    const last = readers.findLast((reader) => reader < end);
    if (producer < 0 || last === undefined) continue;
    sizes[producer + 1]! += size;
    sizes[last + 1]! -= size;
  }
  for (let node = 1; node < end; node++) sizes[node]! += sizes[node - 1]!;
  return sizes.subarray(0, end);
}

/** The first node of each segment before the turn: in each stretch of nodes, the one across which the least is live. */
function bordersOf(lives: Life[], turn: number): number[] {
  const crossing = liveSizes(lives, turn);
  const stretch = Math.ceil(turn / MAX_SEGMENTS);
  const borders = [0];
  for (let first = stretch; first < turn; first += stretch) {
    const candidates = crossing.subarray(first, first + stretch);
    borders.push(first + candidates.indexOf(candidates.reduce((least, size) => Math.min(least, size))));
  }
  return borders;
}

/** A graph that gives the same, and computes about this share of its forward pass twice. */
export function rematerialize(graph: Graph, share: number): Graph {
  const lives = livesOf(graph);
  const live = liveSizes(lives, graph.nodes.length);
  // The backward pass starts about where the most is live.
  const turn = live.indexOf(live.reduce((most, size) => Math.max(most, size), 0));
  const borders = bordersOf(lives, turn);
  const segmentOf = (node: number): number => borders.findLastIndex((border) => border <= node);
  const end = borders[Math.min(borders.length - 1, Math.ceil(share * borders.length))]!;
  const isDropped = ({ producer, readers }: Life): boolean =>
    producer >= 0 &&
    producer < end &&
    readers.every((reader) => reader >= turn || segmentOf(reader) === segmentOf(producer));

  const sources = graph.inputs.length + graph.state.length;
  const firstOutputs = new Map(lives.map(({ producer }, value) => [producer, value] as const).reverse());
  const nodes: GraphNode[] = [];
  /** The new number of each value, as first computed and as computed again. */
  const [first, again] = [[...lives.keys()], new Map<number, number>()];
  let count = sources;

  function emit(index: number, isLate: boolean, record: (value: number, number: number) => void): void {
    const node = graph.nodes[index]!;
    const inputs = node.inputs.map((input) => (isLate && isDropped(lives[input]!) ? again.get(input)! : first[input]!));
    nodes.push({ ...node, inputs });
    node.outputs.forEach((_, place) => record(firstOutputs.get(index)! + place, count++));
  }

  graph.nodes.forEach((node, index) => {
    const isMissing = (value: number): boolean => isDropped(lives[value]!) && !again.has(value);
    // A Set's iterator also visits what is added on the way.
    const needed = new Set(index < turn ? [] : node.inputs.filter(isMissing).map((value) => lives[value]!.producer));
    for (const each of needed)
      for (const input of graph.nodes[each]!.inputs) if (isMissing(input)) needed.add(lives[input]!.producer);
    for (const each of [...needed].sort((a, b) => a - b)) emit(each, true, (value, number) => again.set(value, number));
    emit(index, index >= turn, (value, number) => (first[value] = number));
  });
  const renumbered = (values: readonly number[]): number[] => values.map((value) => first[value]!);
  return { ...graph, nodes, outputs: renumbered(graph.outputs), updates: renumbered(graph.updates) };
}
