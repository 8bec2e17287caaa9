// Saves memory by computing values of the forward pass again when the backward pass needs them, instead of keeping them.
// The graph does not say which pass a node is of, so the turn between them is taken to be where the most is live.
import type { Graph, GraphNode } from '@x/graph';
import { FUNCTIONS } from '../planning/loop-step.ts';
import { livesOf, type Life, type Lives } from './lives.ts';

/** More segments than these keep more at their borders than they save. */
const MAX_SEGMENTS = 24;
/** A longer chain of elementwise ops is no longer cheap. */
const MAX_CHAIN = 12;
const VIEWS = ['reshape', 'transpose', 'slice', 'split', 'broadcast'];

/** For each node, the elements that are made before it and that it or a later node before `end` reads. */
function liveSizes(values: Life[], end: number): Float64Array {
  const sizes = new Float64Array(end + 1);
  for (const { size, producer, readers } of values) {
    const last = readers.findLast((reader) => reader < end);
    if (producer < 0 || last === undefined) continue;
    sizes[producer + 1]! += size;
    sizes[last + 1]! -= size;
  }
  for (let node = 1; node < end; node++) sizes[node]! += sizes[node - 1]!;
  return sizes.subarray(0, end);
}

/** The values that a few elementwise ops give from what the backward pass keeps anyway. */
function cheapValues({ nodes }: Graph, { values }: Lives, turn: number): boolean[] {
  const isKept = values.map(({ readers }) => readers.at(-1)! >= turn);
  // Keeping a view keeps what it is a view of.
  for (let value = values.length; value-- > 0;) {
    const node = nodes[values[value]!.producer];
    if (isKept[value] && node && VIEWS.includes(node.op)) isKept[node.inputs[0]!] = true;
  }
  const chains: number[] = [];
  return values.map(({ producer, size }, value) => {
    const node = nodes[producer];
    const isView = node !== undefined && VIEWS.includes(node.op);
    const isCheap = node && producer < turn && (isView || node.op === 'concat' || FUNCTIONS.has(`${node.op}:float32`));
    // A much smaller input, such as a row's spread, costs little to keep.
    const lengths = isCheap
      ? node.inputs.map((input) => (values[input]!.size * 8 <= size ? 0 : chains[input]!))
      : [Infinity];
    const length = lengths.reduce((a, b) => Math.max(a, b), 0) + Number(!isView);
    chains[value] = length <= MAX_CHAIN ? length : !node || isKept[value] ? 0 : Infinity;
    return length <= MAX_CHAIN;
  });
}

/** Gradient checkpointing: segments end where little crosses, as between a transformer's blocks, and only that is kept. Values after the last segment get no answer. */
function segmentValues({ values }: Lives, turn: number, share: number): (boolean | undefined)[] {
  const crossing = liveSizes(values, turn);
  const stretch = Math.ceil(turn / MAX_SEGMENTS);
  const borders = [0];
  for (let first = stretch; first < turn; first += stretch) {
    const candidates = crossing.subarray(first, first + stretch);
    borders.push(first + candidates.indexOf(candidates.reduce((least, size) => Math.min(least, size))));
  }
  const segmentOf = (node: number): number => borders.findLastIndex((border) => border <= node);
  const end = borders[Math.min(borders.length - 1, Math.ceil(share * borders.length))]!;
  return values.map(({ producer, readers }) =>
    producer >= end
      ? undefined
      : producer >= 0 && readers.every((reader) => reader >= turn || segmentOf(reader) === segmentOf(producer)),
  );
}

/** A graph that gives the same, and computes twice what is cheap and about this share of the rest of its forward pass. */
export function rematerialize(graph: Graph, share: number): Graph {
  const lives = livesOf(graph);
  const { values, firstOutputs } = lives;
  const live = liveSizes(values, graph.nodes.length);
  const turn = live.indexOf(live.reduce((most, size) => Math.max(most, size), 0));
  const inSegments = segmentValues(lives, turn, share);
  const isDropped = cheapValues(graph, lives, turn).map((isCheap, value) => inSegments[value] ?? isCheap);

  const nodes: GraphNode[] = [];
  /** The new number of each value, as it is first computed and as it is computed again. */
  const [first, again] = [[...values.keys()], [] as number[]];
  let count = graph.inputs.length + graph.state.length;
  function emit(index: number, isLate: boolean, numbers: number[]): void {
    const node = graph.nodes[index]!;
    nodes.push({ ...node, inputs: node.inputs.map((input) => (isLate && isDropped[input] ? again : first)[input]!) });
    node.outputs.forEach((_, place) => (numbers[firstOutputs[index]! + place] = count++));
  }

  const missingFor = (index: number): number[] =>
    graph.nodes[index]!.inputs.filter((input) => isDropped[input] && again[input] === undefined).map(
      (input) => values[input]!.producer,
    );
  for (const index of graph.nodes.keys()) {
    // A Set's iterator also visits what is added on the way.
    const missing = new Set(index < turn ? [] : missingFor(index));
    for (const node of missing) for (const earlier of missingFor(node)) missing.add(earlier);
    for (const node of [...missing].sort((a, b) => a - b)) emit(node, true, again);
    emit(index, index >= turn, first);
  }
  const renumbered = (numbers: readonly number[]): number[] => numbers.map((value) => first[value]!);
  return { ...graph, nodes, outputs: renumbered(graph.outputs), updates: renumbered(graph.updates) };
}

/** About how many bytes a graph's values take at most, before any of them are fused or share memory. */
export function liveBytes(graph: Graph): number {
  return 4 * liveSizes(livesOf(graph).values, graph.nodes.length).reduce((most, size) => Math.max(most, size), 0);
}
