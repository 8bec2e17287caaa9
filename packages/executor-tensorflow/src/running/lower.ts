import type { Attrs, Graph, GraphNode, Type } from '@x/graph';
import type { FunctionBody } from '../library/encode-function.ts';
import { Code, type Settings } from '../library/signatures.ts';
import type { Tensor, Typed } from '../lowering/lowering.ts';
import { FunctionEmitter, sourceOf, waitFor, type WrittenNode } from './function-emitter.ts';

/** A graph as a function of TensorFlow's. Its arguments are the inputs, the state's variables, and the literals. */
export interface Lowered extends FunctionBody {
  nodes: WrittenNode[];
  literals: FunctionEmitter['literals'];
}

/** The op that does an update in place, and what it takes after the variables. */
type InPlace = (rest: Typed[], attrs: Attrs, zero: Typed) => [op: string, inputs: Tensor[], settings?: Settings];

export const inPlace: Record<string, InPlace | undefined> = {
  sgd: ([gradient, rate]) => ['ResourceApplyGradientDescent', [rate!, gradient!]],
  momentum: ([gradient, rate, decay], { nesterov }) => [
    'ResourceApplyMomentum',
    [rate!, gradient!, decay!],
    { use_nesterov: nesterov as boolean },
  ],
  // Powers of 0 turn its own corrections for bias off.
  adam: ([gradient, ...scalars], _, zero) => ['ResourceApplyAdam', [zero, zero, ...scalars, gradient!]],
};

/** A node that takes indices fails if one is out of range. */
const canFail = ({ op, attrs }: GraphNode): boolean =>
  op === 'scan'
    ? (attrs.body as Graph).nodes.some(canFail)
    : ['check', 'gather', 'scatterAdd', 'scatterSet'].includes(op);

/** `unrolls` spells out each scan, which gives the same bits as a loop. */
export function lower(graph: Graph, unrolls: boolean): Lowered {
  return new FunctionWriter(graph, unrolls).finish();
}

interface Variable {
  type: Type;
  handle: Tensor;
  /** What it holds at this point of the function. */
  holds: Typed;
}

class FunctionWriter {
  readonly #graph: Graph;
  readonly #emitter: FunctionEmitter;
  readonly #variables: Variable[];
  readonly #values: Typed[];
  /** Each node that changes variables, with the reads of their old values. */
  readonly #writes: { node: WrittenNode; reads: WrittenNode[] }[] = [];

  constructor(graph: Graph, unrolls: boolean) {
    this.#graph = graph;
    this.#emitter = new FunctionEmitter(unrolls);
    this.#variables = graph.state.map((type, index) => {
      const handle = { code: Code.resource, source: { name: `s${index}` } };
      return { type, handle, holds: this.#read(type, handle, []) };
    });
    const inputs = graph.inputs.map((type, index) => ({
      ...type,
      code: Code[type.dtype],
      source: { name: `x${index}` },
    }));
    this.#values = [...inputs, ...this.#variables.map(({ holds }) => holds)];
  }

  finish(): Lowered {
    const [graph, emitter, values] = [this.#graph, this.#emitter, this.#values];
    const variableOf = new Map(graph.updates.map((value, index) => [value, this.#variables[index]!]));
    // State must not change before every check has passed.
    const lastCheck = graph.nodes.findLastIndex(canFail);
    const fallible: (WrittenNode | undefined)[] = [];
    graph.nodes.forEach((node, place) => {
      emitter.origin = node.origin;
      const inputs = node.inputs.map((input) => values[input]!);
      const targets = node.outputs.map((_, index) => variableOf.get(values.length + index));
      const isInPlace = inPlace[node.op] && place > lastCheck && targets.every((target) => target !== undefined);
      for (const output of isInPlace ? this.#update(node, inputs, targets) : emitter.apply(node.op, inputs, node.attrs))
        values.push(output);
      if (node.op !== 'check' && canFail(node)) fallible.push(sourceOf(values.at(-1)!).node);
    });
    this.#variables.forEach((variable, index) => this.#assign(variable, values[graph.updates[index]!]!));
    const results = graph.outputs.map((output) => emitter.write('Identity', [values[output]!]).outputs[0]!);

    const checks = emitter.nodes.filter(({ op }) => op === 'CheckNumerics');
    const effects = [...checks, ...this.#writes.map(({ node }) => node)];
    const needed = neededFor([...effects, ...results.map((result) => sourceOf(result).node!)]);
    const nodes = emitter.nodes.filter((node) => needed.has(node));
    this.#orderWrites(nodes, [...checks, ...nodes.filter((node) => fallible.includes(node))]);
    const named = new Set(nodes.flatMap(({ inputs }) => inputs));
    const literals = emitter.literals.filter(({ name }) => named.has(name));
    const args = [...values.slice(0, graph.inputs.length), ...this.#variables.map(({ handle }) => handle)];
    return {
      args: [...args.map(describe), ...literals.map(({ name, type }) => ({ name, code: Code[type.dtype] }))],
      nodes,
      literals,
      results: results.map(describe),
      effects: effects.map(({ name }) => name),
    };
  }

  #update({ op, attrs }: GraphNode, inputs: Typed[], variables: Variable[]): Typed[] {
    variables.forEach((variable, index) => this.#assign(variable, inputs[index]!));
    const [name, rest, settings] = inPlace[op]!(
      inputs.slice(variables.length),
      attrs,
      this.#emitter.scalar(0) as Typed,
    );
    return this.#write(variables, name, rest, settings);
  }

  #assign(variable: Variable, value: Typed): void {
    if (value.source !== variable.holds.source) this.#write([variable], 'AssignVariableOp', [value]);
  }

  #write(variables: Variable[], op: string, inputs: Tensor[], settings?: Settings): Typed[] {
    const { node } = this.#emitter.write(op, [...variables.map(({ handle }) => handle), ...inputs], settings);
    const reads = variables.map(({ holds }) => sourceOf(holds).node!);
    // A read comes after the write before it.
    waitFor(
      node,
      reads.flatMap(({ after }) => after.filter((earlier) => earlier !== undefined)),
    );
    this.#writes.push({ node, reads });
    return variables.map((variable) => (variable.holds = this.#read(variable.type, variable.handle, [node])));
  }

  #read(type: Type, handle: Tensor, after: WrittenNode[]): Typed {
    const { node, outputs } = this.#emitter.write('ReadVariableOp', [handle], { dtype: Code[type.dtype] });
    waitFor(node, after);
    return { ...type, ...outputs[0]! };
  }

  /** A write waits for the old value to be read. It also waits for the earlier users of that, or it would copy it. */
  #orderWrites(nodes: WrittenNode[], checks: WrittenNode[]): void {
    const places = new Map(nodes.map((node, place) => [node, place]));
    const users = new Map<WrittenNode | undefined, WrittenNode[]>(
      nodes.filter(({ op }) => op === 'ReadVariableOp').map((read) => [read, []]),
    );
    for (const node of nodes) if (node.op !== 'Enter') for (const source of node.after) users.get(source)?.push(node);
    for (const { node, reads } of this.#writes) {
      const used = reads.filter((read) => users.has(read));
      const earlier = used.flatMap((read) => users.get(read)!).filter((user) => places.get(user)! < places.get(node)!);
      waitFor(node, [...new Set([...checks, ...used, ...earlier])]);
    }
  }
}

const describe = (tensor: Tensor): { name: string; code: number } => ({
  name: sourceOf(tensor).name,
  code: tensor.code,
});

function neededFor(roots: WrittenNode[]): Set<WrittenNode | undefined> {
  // A Set's iterator also visits what is added on the way.
  const needed = new Set<WrittenNode | undefined>(roots);
  for (const node of needed) for (const source of node?.after ?? []) needed.add(source);
  return needed;
}
