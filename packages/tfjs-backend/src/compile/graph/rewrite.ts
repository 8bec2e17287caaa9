import type { GraphNode } from './graph-node.ts';

interface Context {
  /** The node that gives an input, if it is of this op. */
  producer(input: string, op: string): GraphNode | undefined;
  /** Adds a node, rewritten in its turn, and gives its output. */
  add(op: string, inputs: string[]): string;
}

/** Gives a cheaper node for the same value, or nothing. */
type Rule = (node: GraphNode, context: Context) => GraphNode | undefined;

const RULES: Record<string, Rule[]> = {
  ReluGrad: [
    // Pooling passes a gradient only to its maxima, so the mask can be applied to the small pooled tensor.
    ({ name, inputs: [dy, y] }, { producer, add }) => {
      const unpool = producer(dy!, 'MaxPoolGrad');
      if (!unpool || unpool.inputs[0] !== y) return undefined;
      const [x, pooled, dPooled] = unpool.inputs as [string, string, string];
      return { ...unpool, name, inputs: [x, pooled, add('ReluGrad', [dPooled, pooled])] };
    },
    // TensorFlow's ReluGrad is not vectorized, and takes twice as long as these two ops.
    (node, { producer, add }) => {
      const [dy, y] = node.inputs as [string, string];
      const source = producer(y, 'MaxPool')?.inputs[0] ?? y;
      return producer(source, 'Relu') && { ...node, op: 'Mul', inputs: [dy, add('Sign', [y])] };
    },
  ],
  BiasAddGrad: [
    // Pooling's gradient only moves values within their channel, so their sum can be taken before it.
    (node, { producer }) => {
      const unpool = producer(node.inputs[0]!, 'MaxPoolGrad');
      return unpool && { ...node, inputs: [unpool.inputs[2]!] };
    },
  ],
};

/**
 * Replaces patterns that TensorFlow's own graph optimizer leaves slow. A new node takes the old one's name, so its
 * users need no change, and TensorFlow drops the nodes that are left without any. All images are channels-last.
 */
export function rewriteForCpu(nodes: GraphNode[]): GraphNode[] {
  const done = new Map<string, GraphNode>();

  function place(node: GraphNode): void {
    const context: Context = {
      producer(input, op) {
        const found = done.get(input.replace(/:0$/, ''));
        return found?.op === op ? found : undefined;
      },
      add(op, inputs) {
        const name = `${node.name}/${op}`;
        place({ name, op, inputs, attributes: node.attributes.filter((attribute) => attribute.name === 'T') });
        return `${name}:0`;
      },
    };
    let rewritten: GraphNode | undefined;
    for (const rule of RULES[node.op] ?? []) rewritten ??= rule(node, context);
    done.set(node.name, rewritten ?? node);
  }

  nodes.forEach(place);
  return [...done.values()];
}
