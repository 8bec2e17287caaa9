// This pass saves memory by recomputing values of the forward pass when the backward pass needs them. The graph does
// not mark where the backward pass starts, so that node, `turn`, is taken to be the one with the most live elements.
import type { Graph, GraphNode } from '@x/graph';
import { FUNCTIONS } from '../planning/loop-step.ts';
import { livesOf, type Life, type Lives } from './lives.ts';

/** With more segments, the values kept at their borders would cost more memory than is saved. */
const MAX_SEGMENTS = 24;
/** A longer chain of elementwise ops is no longer cheap. */
const MAX_CHAIN = 12;
const VIEWS = ['reshape', 'transpose', 'slice', 'split', 'broadcast'];

/** Counts the elements that are live at each node: made earlier, and read by that node or a later one before `end`. */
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

/** Marks the values that a few elementwise ops can recompute from values that the backward pass keeps anyway. */
function cheapValues({ nodes }: Graph, { values }: Lives, turn: number): boolean[] {
  const isKept = values.map(({ readers }) => readers.at(-1)! >= turn);
  // A view needs its source's memory, so the source of a kept view is kept too.
  for (let value = values.length; value-- > 0;) {
    const node = nodes[values[value]!.producer];
    if (isKept[value] && node && VIEWS.includes(node.op)) isKept[node.inputs[0]!] = true;
  }
  const chains: number[] = [];
  return values.map(({ producer, size }, value) => {
    const node = nodes[producer];
    const isView = node !== undefined && VIEWS.includes(node.op);
    const isCheap = node && producer < turn && (isView || node.op === 'concat' || FUNCTIONS.has(`${node.op}:float32`));
    // A much smaller input, such as one variance for each row, is cheap to keep, so the chain ends there.
    const lengths = isCheap
      ? node.inputs.map((input) => (values[input]!.size * 8 <= size ? 0 : chains[input]!))
      : [Infinity];
    const length = lengths.reduce((a, b) => Math.max(a, b), 0) + Number(!isView);
    chains[value] = length <= MAX_CHAIN ? length : !node || isKept[value] ? 0 : Infinity;
    return length <= MAX_CHAIN;
  });
}

/**
 * Marks the values that gradient checkpointing recomputes. The forward pass is cut into segments where few elements are
 * live, as between a transformer's blocks, and only values that cross a border are kept. The segments cover about
 * `share` of the forward pass, and later values are marked undefined.
 */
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

/** Returns an equivalent graph that recomputes its cheap values, and about `share` of its forward pass. */
export function rematerialize(graph: Graph, share: number): Graph {
  const lives = livesOf(graph);
  const { values, firstOutputs } = lives;
  const live = liveSizes(values, graph.nodes.length);
  const turn = live.indexOf(live.reduce((most, size) => Math.max(most, size), 0));
  const inSegments = segmentValues(lives, turn, share);
  const isDropped = cheapValues(graph, lives, turn).map((isCheap, value) => inSegments[value] ?? isCheap);

  const nodes: GraphNode[] = [];
  /** These map each value's old number to its new one, for the first computation and for the recomputation. */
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
    // A Set's iterator also visits items that are added during the loop, so this finds indirect inputs too.
    const missing = new Set(index < turn ? [] : missingFor(index));
    for (const node of missing) for (const earlier of missingFor(node)) missing.add(earlier);
    for (const node of [...missing].sort((a, b) => a - b)) emit(node, true, again);
    emit(index, index >= turn, first);
  }
  const renumbered = (numbers: readonly number[]): number[] => numbers.map((value) => first[value]!);
  return { ...graph, nodes, outputs: renumbered(graph.outputs), updates: renumbered(graph.updates) };
}

/** Estimates the peak bytes of a graph's live values, before any are fused or share memory. */
export function liveBytes(graph: Graph): number {
  return 4 * liveSizes(livesOf(graph).values, graph.nodes.length).reduce((most, size) => Math.max(most, size), 0);
}
