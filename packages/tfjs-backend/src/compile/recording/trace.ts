import { inferTypes, type Attrs, type Type } from '@x/graph';

/** One output of a mark. It is the same object on every call that comes this way. */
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

/** The marks that are not ops of the graph. Their names begin with `#`. */
export const PseudoOp = {
  /** Numbers from JavaScript: an argument, a constant, or a small captured tensor. */
  feed: '#feed',
  /** A large captured tensor. */
  captured: '#captured',
  variable: '#variable',
  /** Takes a variable's first value and its new one. */
  assign: '#assign',
  /** Takes the values that outlive the call. */
  end: '#end',
} as const;

/** Deep for arrays and plain objects, and by identity for all else. */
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
 * One thing that a call did. The marks of all calls of a step form a tree: a call walks down it, and where it does
 * something new it starts a branch. The way from the root to an end is the key of a graph.
 */
export class TraceNode {
  readonly parent: TraceNode | undefined;
  readonly op: string;
  readonly inputs: readonly Traced[];
  readonly attrs: Attrs;
  readonly outputs: readonly Traced[];
  readonly origin: string | undefined;
  /** Whether it depends on an argument or a variable. */
  readonly isDynamic: boolean;
  /** False once its branch has been cut. */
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

  /** The mark that follows this one when the call does this. */
  next(op: string, inputs: readonly Traced[], attrs: Attrs, origin: string | undefined): TraceNode {
    for (const child of this.#children) {
      if (child.op === op && same(child.inputs, inputs) && same(child.attrs, attrs)) return child;
    }
    const child = new TraceNode(this, op, inputs, attrs, origin);
    this.#children.push(child);
    return child;
  }

  /** The marks from the root, which is left out, to this one. */
  trace(): TraceNode[] {
    const nodes: TraceNode[] = [];
    for (let node = this as TraceNode; node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** Removes this mark, if nothing follows it, and those before it that lead nowhere else. Gives the last one left. */
  prune(): TraceNode {
    let node = this as TraceNode;
    for (; node.parent && node.#children.length === 0; node = node.parent) {
      node.parent.#children = node.parent.#children.filter((child) => child !== node);
      node.isCached = false;
    }
    return node;
  }
}
