import { GraphBuilder, sizeOf, type Graph, type GraphNode, type Value } from '@x/graph';

/** For each update, how many of its inputs, the first, have the weight's shape. The others are its settings. */
const LARGE_INPUTS: Record<string, number | undefined> = { sgd: 2, momentum: 3, adam: 4 };
/** A larger weight keeps a GPU busy by itself. */
const MAX_PACKED_SIZE = 2 ** 14;

/**
 * Makes one update of all small weights, joined end to end. Each node is a dispatch on a
 * GPU, and an update is a dozen. Only updates whose results no node reads are packed, so they can come last.
 */
export function packUpdates(graph: Graph): Graph {
  const b = new GraphBuilder();
  const values: Value[] = [...graph.inputs.map((type) => b.input(type)), ...graph.state.map((type) => b.state(type))];
  const read = new Set(graph.nodes.flatMap(({ inputs }) => inputs));
  const packs = new Map<string, { node: GraphNode; first: number }[]>();
  let first = values.length;
  for (const node of graph.nodes) {
    const [{ op, inputs, attrs, outputs }, count] = [node, LARGE_INPUTS[node.op]];
    const size = sizeOf(outputs[0]!.shape);
    const isPacked =
      count &&
      size <= MAX_PACKED_SIZE &&
      !outputs.some((_, index) => read.has(first + index)) &&
      inputs.every((input, place) =>
        place < count ? sizeOf(values[input]!.shape) === size : values[input]!.shape.length === 0,
      );
    if (isPacked) {
      const key = `${op} ${JSON.stringify(attrs)}`;
      packs.set(key, [...(packs.get(key) ?? []), { node, first }]);
    } else {
      b.origin = node.origin;
      b.apply(
        op,
        inputs.map((input) => values[input]!),
        attrs,
      ).forEach((value, index) => (values[first + index] = value));
    }
    first += outputs.length;
  }

  for (const pack of packs.values()) {
    const { op, inputs, attrs } = pack[0]!.node;
    const sizes = pack.map(({ node }) => sizeOf(node.outputs[0]!.shape));
    const joined = (place: number): Value =>
      b.concat(pack.map(({ node }, i) => b.reshape(values[node.inputs[place]!]!, [sizes[i]!])));
    const owners = b.constant(
      sizes.flatMap((size, i) => Array<number>(size).fill(i)),
      undefined,
      'int32',
    );
    const setting = (place: number): Value => {
      const own = pack.map(({ node }) => values[node.inputs[place]!]!);
      if (new Set(own).size === 1) return own[0]!;
      return b.op('gather', [b.op('stack', own, { axis: 0 }), owners], { axis: 0, batchDims: 0 });
    };
    const given = inputs.map((_, place) => (place < LARGE_INPUTS[op]! ? joined(place) : setting(place)));
    b.apply(op, given, attrs).forEach((result, index) =>
      b
        .split(result, sizes)
        .forEach((part, i) => (values[pack[i]!.first + index] = b.reshape(part, pack[i]!.node.outputs[index]!.shape))),
    );
  }
  return b.finish(
    graph.outputs.map((output) => values[output]!),
    graph.updates.map((update) => values[update]!),
  );
}
