import { valueTypes, type Graph, type GraphNode } from '@x/graph';

/** With fewer classes, the logits are too small to matter. */
const MIN_CLASSES = 2048;

/**
 * A match is a matrix product that only a cross-entropy reads. In training, `backward` has the nodes that scale each
 * row of the logits' gradient and multiply the result by the transposed weights.
 */
interface Match {
  product: GraphNode;
  backward?: { scaling: GraphNode; scale: number; product: GraphNode };
}

function findMatches(graph: Graph): Map<GraphNode, Match> {
  const types = valueTypes(graph);
  const readers = types.map((): (GraphNode | undefined)[] => []);
  const firstOutputs = new Map<GraphNode, number>();
  let count = graph.inputs.length + graph.state.length;
  for (const node of graph.nodes) {
    for (const input of node.inputs) readers[input]!.push(node);
    firstOutputs.set(node, (count += node.outputs.length) - node.outputs.length);
  }
  for (const value of [...graph.outputs, ...graph.updates]) readers[value]!.push(undefined);
  const onlyReader = (value: number, op: string): GraphNode | undefined =>
    readers[value]!.length === 1 && readers[value]![0]?.op === op ? readers[value]![0] : undefined;

  const matches = new Map<GraphNode, Match>();
  for (const product of graph.nodes) {
    if (product.op !== 'matMul' || product.attrs.transposeA || product.outputs[0]!.shape[1]! < MIN_CLASSES) continue;
    const loss = onlyReader(firstOutputs.get(product)!, 'crossEntropy');
    if (!loss) continue;
    const gradient = firstOutputs.get(loss)! + 1;
    if (readers[gradient]!.length === 0) matches.set(loss, { product });
    const scaling = onlyReader(gradient, 'mul');
    const scale = scaling?.inputs.find((input) => input !== gradient);
    const back = scaling && onlyReader(firstOutputs.get(scaling)!, 'matMul');
    if (!back || back.inputs[1] !== product.inputs[1] || (types[scale!]!.shape.at(-1) ?? 1) !== 1) continue;
    if (!back.attrs.transposeA && back.attrs.transposeB !== product.attrs.transposeB)
      matches.set(loss, { product, backward: { scaling, scale: scale!, product: back } });
  }
  return matches;
}

/**
 * Fuses a language model's last product with its cross-entropy, so that the logits are never stored. The product's
 * weights must be frozen, since the fused op gives no gradient for them.
 */
export function fuseLastProduct(graph: Graph): Graph {
  const matches = graph.nodes.some(({ op }) => op === 'crossEntropy') ? findMatches(graph) : undefined;
  if (!matches?.size) return graph;
  const nodes: GraphNode[] = [];
  const numbers = [...graph.inputs, ...graph.state].map((_, value) => value);
  let count = numbers.length;
  const renumbered = (values: readonly number[]): number[] => values.map((value) => numbers[value]!);
  const add = (node: GraphNode): number => (nodes.push(node), (count += node.outputs.length) - node.outputs.length);
  const dropped = new Set([...matches.values()].flatMap(({ product, backward }) => [product, backward?.scaling]));
  const replacements = new Map<GraphNode, () => GraphNode>();
  for (const node of graph.nodes) {
    const { product, backward } = matches.get(node) ?? {};
    let first = NaN;
    if (product) {
      const attrs = { transposeB: product.attrs.transposeB, gradient: backward !== undefined };
      const inputs = renumbered([...product.inputs, node.inputs[1]!]);
      const outputs = [node.outputs[0]!, ...(backward?.product.outputs ?? [])];
      const losses = (first = add({ ...node, op: 'linearCrossEntropy', inputs, attrs, outputs }));
      const scaled = (): GraphNode => ({
        ...backward!.product,
        op: 'mul',
        attrs: {},
        inputs: [losses + 1, numbers[backward!.scale]!],
      });
      if (backward) replacements.set(backward.product, scaled);
    } else if (!dropped.has(node))
      first = add(replacements.get(node)?.() ?? { ...node, inputs: renumbered(node.inputs) });
    numbers.push(...node.outputs.map((_, place) => first + place));
  }
  return { ...graph, nodes, outputs: renumbered(graph.outputs), updates: renumbered(graph.updates) };
}
