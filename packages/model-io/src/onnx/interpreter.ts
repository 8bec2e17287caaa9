import * as tf from '@tensorflow/tfjs';
import { NodeError } from '@x/graph';
import { LIMITS } from './core/limits.ts';
import { describeNode, readsOf, type Body, type Literal, type Node } from './core/network.ts';
import { Value } from './core/value.ts';
import type { Held, Result } from './operators/operator.ts';
import { operatorOf } from './operators/table.ts';

/** What a model's nodes read besides each other. */
export interface Sources {
  opset: number;
  /** The weights, and the constants that are too large to hand over on each call. */
  variables: ReadonlyMap<string, tf.Variable>;
  literals: ReadonlyMap<string, Literal>;
}

type Find = (name: string) => Held;

const itemsOf = (held: Held): Value[] => (held instanceof Value ? [held] : held.items);
const tensorsOf = (held: Held | undefined): tf.Tensor[] => (held ? itemsOf(held).map(({ stored }) => stored) : []);
const describe = (held: Held | undefined): string =>
  held instanceof Value ? `[${held.shape.join(', ')}]` : held ? 'a sequence' : 'nothing';

const lastReadsByBody = new WeakMap<Body, Map<Node, string[]>>();

/** For each node, the body's own values that nothing needs after it. */
function lastReadsOf(body: Body): Map<Node, string[]> {
  const known = lastReadsByBody.get(body);
  if (known) return known;
  const unread = new Set([...body.inputs, ...body.nodes.flatMap(({ outputs }) => outputs)]);
  for (const name of body.outputs) unread.delete(name);
  const lastReads = new Map<Node, string[]>();
  for (const node of body.nodes.toReversed())
    lastReads.set(
      node,
      readsOf(node).filter((name) => unread.delete(name)),
    );
  lastReadsByBody.set(body, lastReads);
  return lastReads;
}

/** One call of a model: its nodes, one after the other, in ops of tfjs. Use it inside a `tidy`. */
export class Interpreter {
  readonly #sources: Sources;
  readonly #training: boolean;
  #steps = 0;

  constructor(sources: Sources, training: boolean) {
    [this.#sources, this.#training] = [sources, training];
  }

  run(body: Body, given: Held[], outer: Find = (name) => this.#source(name)): Held[] {
    const { inputs, nodes, outputs } = body;
    if ((this.#steps += Math.max(nodes.length, LIMITS.stepsOfATurn)) > LIMITS.steps)
      throw new RangeError(`its loops run more nodes than the limit of ${LIMITS.steps}`);
    if (given.length !== inputs.length)
      throw new RangeError(`a body takes ${inputs.length} inputs, and gets ${given.length}`);
    const values = new Map(inputs.map((name, place) => [name, given[place]!]));
    const find: Find = (name) => values.get(name) ?? outer(name);
    const lastReads = lastReadsOf(body);

    // How many values hold each tensor that was made here. Eagerly, a deep model would otherwise keep them all.
    const holders = new Map<tf.Tensor, number>();
    const count = (name: string, by: number): void => {
      for (const tensor of tensorsOf(values.get(name))) {
        const before = holders.get(tensor);
        if (before === undefined) continue;
        holders.set(tensor, before + by);
        if (before + by === 0) tensor.dispose();
      }
    };
    for (const node of nodes) {
      const { results, made } = this.#runNode(node, find);
      for (const tensor of made) holders.set(tensor, 0);
      for (const [place, name] of node.outputs.entries()) {
        if (!name) continue;
        values.set(name, results[place]!);
        count(name, 1);
      }
      for (const name of lastReads.get(node)!) count(name, -1);
    }
    return outputs.map(find);
  }

  #runNode(node: Node, outer: Find): { results: Held[]; made: tf.Tensor[] } {
    const borrowed = new Set<tf.Tensor>();
    const find: Find = (name) => {
      const held = outer(name);
      if (!this.#sources.literals.has(name)) for (const tensor of tensorsOf(held)) borrowed.add(tensor);
      return held;
    };
    let [inputs, results]: [(Held | undefined)[], Held[]] = [[], []];
    try {
      const made = tf.tidy(() => {
        inputs = node.inputs.map((name) => (name ? find(name) : undefined));
        const given = operatorOf(node.op).run(inputs, node.attrs, {
          opset: this.#sources.opset,
          training: this.#training,
          outputs: node.outputs.length,
          runBody: (body, values) => this.run(body, values, find),
        });
        results = [given]
          .flat()
          .slice(0, node.outputs.length)
          .map((result: Result) => (result instanceof tf.Tensor ? new Value(result) : result));
        if (results.length < node.outputs.length)
          throw new RangeError(`it gives ${results.length} outputs, and the file wants ${node.outputs.length}`);
        return results.flatMap(tensorsOf).filter((tensor) => !borrowed.has(tensor));
      });
      return { results, made };
    } catch (cause) {
      if (cause instanceof NodeError) throw cause;
      throw new Error(
        `${describeNode(node)} cannot take ${inputs.map(describe).join(', ')}: ${(cause as Error).message}`,
        { cause },
      );
    }
  }

  #source(name: string): Value {
    const variable = this.#sources.variables.get(name);
    if (variable) return new Value(variable);
    const { elements, shape, dtype, fileType } = this.#sources.literals.get(name)!;
    return Object.assign(new Value(tf.tensor(elements.slice(), shape, dtype)), { literal: elements, fileType });
  }
}
