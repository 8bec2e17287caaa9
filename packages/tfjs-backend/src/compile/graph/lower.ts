import type * as tf from '@tensorflow/tfjs';
import { AttributeKind, DType } from '../../native/binding.ts';
import type { FusedUpdate, Trace, TraceNode, Value } from '../tracing/trace.ts';
import { afterAll, placeholder, typeAttribute, type GraphNode } from './graph-node.ts';
import { assignNode, readNode, variableNames } from './variable-nodes.ts';

/** A trace as TensorFlow nodes. */
export interface Graph {
  nodes: GraphNode[];
  /** The arguments, then all live numbers as one vector, then all seeds as one matrix; the last two only if any. */
  feeds: string[];
  /** The results, then one more that makes the variables' updates run. */
  fetches: string[];
}

/** Turns a trace's pure function into a graph that updates variables in place, leaving out what nothing needs. */
export function lower(trace: Trace, prefix: string): Graph {
  return new Lowering(trace, prefix).graph;
}

class Lowering {
  readonly graph: Graph = { nodes: [], feeds: [], fetches: [] };
  readonly #prefix: string;
  readonly #names = new Map<Value, string>();
  /** For each variable: the value that it holds so far, and the nodes that must run before its next write. */
  readonly #variables = new Map<tf.Variable, { holds: Value; busy: string[] }>();
  readonly #heldBy = new Map<Value, tf.Variable>();
  readonly #lastWrites = new Map<tf.Variable, string>();

  constructor(trace: Trace, prefix: string) {
    this.#prefix = prefix;
    const needed = neededNodes(trace);
    this.#addFeeds(trace.nodes);
    // A fused update takes the place of the last node whose work it does.
    const fusedAt = new Map(
      trace.fusedUpdates.map((update) => [Math.max(...update.after.map(({ node }) => node.id)), update]),
    );
    for (const node of trace.nodes) {
      if (node.kind === 'variable') this.#read(node.variable, node.outputs[0]!, []);
      else if (needed.has(node)) this.#addNode(node);
      const update = fusedAt.get(node.id);
      if (update) this.#addFusedUpdate(update);
    }
    for (const [variable, value] of trace.writes) this.#write(variable, value);
    for (const result of trace.results) {
      const attributes = [typeAttribute('T', result.dtype)];
      this.graph.fetches.push(
        this.#add({ name: this.#name(), op: 'Identity', inputs: [this.#names.get(result)!], attributes }),
      );
    }
    this.graph.fetches.push(this.#add(afterAll(this.#name(), [...this.#lastWrites.values()])));
  }

  #addFeeds(nodes: TraceNode[]): void {
    const outputsOf = (kind: TraceNode['kind']): Value[] =>
      nodes.flatMap((node) => (node.kind === kind ? node.outputs : []));
    for (const argument of outputsOf('argument')) this.#names.set(argument, this.#feed(argument.dtype, argument.shape));
    this.#feedPacked(outputsOf('numbers'), DType.float32);
    this.#feedPacked(outputsOf('seed'), DType.int32);
  }

  #feed(dtype: number, shape: number[]): string {
    const name = this.#add(placeholder(this.#name(), dtype, shape));
    this.graph.feeds.push(name);
    return name;
  }

  #feedPacked(values: Value[], dtype: number): void {
    if (!values[0]) return;
    const inputs = [this.#feed(dtype, [values.length, ...values[0].shape])];
    const attributes = [typeAttribute('T', dtype), { name: 'num', type: AttributeKind.int, value: values.length }];
    const name = this.#add({ name: this.#name(), op: 'Unpack', inputs, attributes });
    values.forEach((value, index) => this.#names.set(value, `${name}:${index}`));
  }

  #addNode(node: TraceNode): void {
    const name = this.#name();
    if (node.kind === 'constant') {
      const { dtype, shape } = node.outputs[0]!;
      const attributes = [typeAttribute('dtype', dtype)];
      this.#add({ name, op: 'Const', inputs: [], attributes, tensor: { dtype, shape, data: node.data } });
    } else if (node.kind === 'op') {
      this.#add({
        name,
        op: node.op,
        inputs: node.inputs.map((input) => this.#names.get(input)!),
        attributes: node.attributes,
      });
      // An in-place update copies the variable if anything still uses its old value, so it waits for these.
      for (const input of node.inputs) {
        const state = this.#variables.get(this.#heldBy.get(input)!);
        if (state?.holds === input) state.busy.push(`^${name}`);
      }
    } else return;
    for (const output of node.outputs) this.#names.set(output, `${name}:${output.index}`);
  }

  #addFusedUpdate({ op, attributes, variables, inputs, before, after }: FusedUpdate): void {
    variables.forEach((variable, index) => this.#write(variable, before[index]!));
    const name = this.#add({
      name: this.#name(),
      op,
      attributes,
      inputs: [
        ...variables.map((variable) => variableNames(variable).handle),
        ...inputs.map((input) => this.#names.get(input)!),
        ...new Set(variables.flatMap((variable) => this.#variables.get(variable)!.busy)),
      ],
    });
    variables.forEach((variable, index) => {
      this.#lastWrites.set(variable, name);
      this.#read(variable, after[index]!, [`^${name}`]);
    });
  }

  #read(variable: tf.Variable, value: Value, controls: string[]): void {
    const name = this.#add(readNode(this.#name(), variable, controls));
    this.#names.set(value, name);
    this.#heldBy.set(value, variable);
    this.#variables.set(variable, { holds: value, busy: [`^${name}`] });
  }

  #write(variable: tf.Variable, value: Value): void {
    const { holds, busy } = this.#variables.get(variable)!;
    if (holds === value) return;
    const name = this.#add(assignNode(this.#name(), variable, this.#names.get(value)!, [...new Set(busy)]));
    this.#lastWrites.set(variable, name);
    this.#variables.set(variable, { holds: value, busy: [`^${name}`] });
  }

  #name(): string {
    return `${this.#prefix}/${this.graph.nodes.length}`;
  }

  #add(node: GraphNode): string {
    this.graph.nodes.push(node);
    return node.name;
  }
}

function neededNodes({ nodes, results, writes, fusedUpdates }: Trace): Set<TraceNode> {
  const fused = new Set(fusedUpdates.flatMap(({ after }) => after));
  const needed = new Set<TraceNode>();
  const need = (value: Value): unknown => fused.has(value) || needed.add(value.node);
  [...results, ...writes.values(), ...fusedUpdates.flatMap(({ inputs, before }) => [...inputs, ...before])].forEach(
    need,
  );
  for (const node of nodes.toReversed()) if (needed.has(node)) node.inputs.forEach(need);
  return needed;
}
