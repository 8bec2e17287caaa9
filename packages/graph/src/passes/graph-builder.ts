import { Builder, type ScanBody, type Turn, type Value } from '../core/builder.ts';
import type { Attrs, Graph, Type } from '../core/graph.ts';
import { inferTypes } from '../ops/table.ts';

/** A node while its graph is being written. */
export interface Draft {
  op: string;
  inputs: Written[];
  attrs: Attrs;
  outputs: Written[];
  origin: string | undefined;
}

export interface Written extends Type {
  readonly frame: Frame;
  readonly id: number;
  /** None for an input or state. */
  readonly node?: Draft;
}

/** One graph in the making: the outermost, or the body of a scan. */
class Frame {
  readonly inputs: Written[] = [];
  readonly state: Written[] = [];
  readonly nodes = new Map<string, Draft>();
  /** The inputs that stand for values of the enclosing graph. */
  readonly captured = new Map<Written, Written>();
}

/** JSON has no NaN, Infinity or -0. */
const exactly = (_: string, value: unknown): unknown =>
  typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0)) ? `${value}/${1 / value}` : value;

/** Writes a graph. An op that it has written before, on the same inputs, is not written again. */
export class GraphBuilder extends Builder {
  #frame = new Frame();
  #values = 0;

  /** Adds an input to the graph. */
  input(type: Type): Value {
    const value = this.#value(type);
    this.#frame.inputs.push(value);
    return value;
  }

  /** Adds an entry of state, such as a weight. */
  state(type: Type): Value {
    const value = this.#value(type);
    this.#frame.state.push(value);
    return value;
  }

  apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    return this.#write(op, inputs, attrs);
  }

  override scan(carries: Value[], sequences: Value[], reverse: boolean, run: ScanBody): Turn {
    const outer = this.#frame;
    const inner = (this.#frame = new Frame());
    const turn = run(
      carries.map((carry) => this.input(carry)),
      sequences.map(({ dtype, shape }) => this.input({ dtype, shape: shape.slice(1) })),
    );
    const body = this.finish([...turn.carries, ...turn.rows]);
    this.#frame = outer;
    const attrs = { body, carries: carries.length, sequences: sequences.length, reverse };
    const outputs = this.#write('scan', [...carries, ...sequences, ...inner.captured.keys()], attrs);
    return { carries: outputs.slice(0, carries.length), rows: outputs.slice(carries.length) };
  }

  /** The graph, without the nodes that nothing needs. The state stays as it is, unless there are `updates`. */
  finish(outputs: readonly Value[], updates: readonly Value[] = this.#frame.state): Graph {
    const { inputs, state } = this.#frame;
    const [results, news] = [this.#own(outputs), this.#own(updates)];
    const needed = new Set([...results, ...news].map(({ node }) => node));
    const drafts = [...this.#frame.nodes.values()];
    for (const node of drafts.toReversed()) {
      if (node.op === 'check') needed.add(node);
      if (needed.has(node)) for (const input of node.inputs) needed.add(input.node);
    }
    const nodes = drafts.filter((node) => needed.has(node));
    const ordered = [...inputs, ...state, ...nodes.flatMap((node) => node.outputs)];
    const numbers = new Map(ordered.map((value, number) => [value, number]));
    const numbered = (values: Written[]): number[] => values.map((value) => numbers.get(value)!);
    const types = (values: Written[]): Type[] => values.map(({ dtype, shape }) => ({ dtype, shape }));
    return {
      inputs: types(inputs),
      state: types(state),
      nodes: nodes.map(({ op, inputs, attrs, outputs, origin }) => {
        const node = { op, inputs: numbered(inputs), attrs, outputs: types(outputs) };
        return origin === undefined ? node : { ...node, origin };
      }),
      outputs: numbered(results),
      updates: numbered(news),
    };
  }

  #write(op: string, given: readonly Value[], attrs: Attrs): Value[] {
    const inputs = this.#own(given);
    const settings = op === 'scan' ? this.#values : JSON.stringify(attrs, op === 'constant' ? exactly : undefined);
    const key = `${op} ${inputs.map(({ id }) => id).join()} ${settings}`;
    let node = this.#frame.nodes.get(key);
    if (!node) {
      const draft: Draft = { op, inputs, attrs, outputs: [], origin: this.origin };
      draft.outputs = inferTypes(op, inputs, attrs).map((type) => this.#value(type, draft));
      this.#frame.nodes.set(key, (node = draft));
    }
    return [...node.outputs];
  }

  #own(values: readonly Value[]): Written[] {
    const { captured } = this.#frame;
    return (values as Written[]).map((value) => {
      if (value.frame === this.#frame) return value;
      if (!captured.has(value)) captured.set(value, this.input(value) as Written);
      return captured.get(value)!;
    });
  }

  #value({ dtype, shape }: Type, node?: Draft): Written {
    return { dtype, shape, frame: this.#frame, id: this.#values++, node };
  }
}
