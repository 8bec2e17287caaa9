import { inferTypes, type Attrs, type Type } from '@x/graph';

/**
 * One output of a node. Calls that pass through the same node get the same object, so it can be compared by identity.
 */
export class Traced implements Type {
  readonly dtype: Type['dtype'];
  readonly shape: Type['shape'];
  readonly node: TraceNode;

  constructor({ dtype, shape }: Type, node: TraceNode) {
    this.dtype = dtype;
    this.shape = [...shape];
    this.node = node;
  }
}

/** The kinds of node that are not ops of a graph. Their names begin with `#`. */
export const PseudoOp = {
  /** A feed gives numbers from JavaScript: an argument, a constant, or a small captured tensor. */
  feed: '#feed',
  /** This node gives a captured tensor that is too large to feed. */
  captured: '#captured',
  variable: '#variable',
  /** An assignment has two inputs: the variable's value when the call began, and its new value. */
  assign: '#assign',
  /** The last node of a trace has as its inputs the values that outlive the call, which become the graph's outputs. */
  end: '#end',
} as const;

/** Compares two cache keys or attributes: arrays and plain objects by their contents, and all else by identity. */
export function same(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => same(item, b[index]));
  if (a?.constructor !== Object || b?.constructor !== Object) return false;
  return same(Object.keys(a), Object.keys(b)) && same(Object.values(a), Object.values(b));
}

function copy<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copy) as Value;
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copy(item)])) as Value;
}

/**
 * One op of a trace. The traces of all calls of a step form a prefix tree: a call follows the nodes that match what it
 * does, and starts a branch where none matches. So a node stands for the whole trace up to it, and is its cache key.
 */
export class TraceNode {
  readonly parent: TraceNode | undefined;
  readonly op: string;
  readonly inputs: readonly Traced[];
  readonly attrs: Attrs;
  readonly outputs: readonly Traced[];
  readonly origin: string | undefined;
  /** Whether the node's outputs depend on an argument or a variable, and not only on constants. */
  readonly isDynamic: boolean;
  /** Whether the node is still in the tree. It is false once `prune` has removed it. */
  isCached = true;
  #children: TraceNode[] = [];

  constructor(parent?: TraceNode, op = '#root', inputs: readonly Traced[] = [], attrs: Attrs = {}, origin?: string) {
    const types = op[0] !== '#' ? inferTypes(op, inputs, attrs) : attrs.dtype ? [attrs as unknown as Type] : [];
    this.parent = parent;
    this.op = op;
    this.inputs = [...inputs];
    this.attrs = copy(attrs);
    this.origin = origin;
    this.outputs = types.map((type) => new Traced(type, this));
    this.isDynamic = attrs.isDynamic === true || inputs.some(({ node }) => node.isDynamic);
  }

  /** Finds the child that has this op, these inputs and these attributes, and adds one if there is none. */
  next(op: string, inputs: readonly Traced[], attrs: Attrs, origin: string | undefined): TraceNode {
    for (const child of this.#children) {
      if (child.op === op && same(child.inputs, inputs) && same(child.attrs, attrs)) return child;
    }
    const child = new TraceNode(this, op, inputs, attrs, origin);
    this.#children.push(child);
    return child;
  }

  /** Lists the nodes from the start of the call up to this one, without the root. */
  trace(): TraceNode[] {
    const nodes: TraceNode[] = [];
    for (let node = this as TraceNode; node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /**
   * Removes this node if it is a leaf, and the ancestors that become leaves by that. Returns the last node that stays.
   */
  prune(): TraceNode {
    let node = this as TraceNode;
    for (; node.parent && node.#children.length === 0; node = node.parent) {
      node.parent.#children = node.parent.#children.filter((child) => child !== node);
      node.isCached = false;
    }
    return node;
  }
}
