import { AttributeKind, type OpAttribute } from '../../native/binding.ts';
import type { GraphNode } from './graph-node.ts';

/** TensorFlow's optimizer merges additions into an AddN, except those that bear this mark of its own. */
const NOT_TO_MERGE: OpAttribute = {
  name: '_grappler_ArithmeticOptimizer_AddOpsRewriteStage',
  type: AttributeKind.bool,
  value: true,
};

/**
 * Makes every sum run in the order written. AddN starts from the first input that nothing else still reads, so with
 * several threads its rounding depends on timing, and no run could be resumed bit for bit.
 */
export function orderSums(nodes: GraphNode[]): GraphNode[] {
  return nodes
    .flatMap((node) => (node.op === 'AddN' && node.inputs.length > 1 ? inPairs(node) : node))
    .map((node) => (/^Add(V2|N)?$/.test(node.op) ? { ...node, attributes: [...node.attributes, NOT_TO_MERGE] } : node));
}

function inPairs({ name, inputs: [first, ...terms], attributes }: GraphNode): GraphNode[] {
  const partialSum = (count: number): string => (count === terms.length ? name : `${name}/${count}`);
  return terms.map((term, index) => ({
    name: partialSum(index + 1),
    op: 'AddV2',
    inputs: [index === 0 ? first! : partialSum(index), term],
    attributes: attributes.filter((attribute) => attribute.name === 'T'),
  }));
}
