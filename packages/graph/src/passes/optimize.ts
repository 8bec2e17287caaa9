import { Builder, type ScanBody, type Turn, type Value } from '../core/builder.ts';
import type { Attrs, Graph } from '../core/graph.ts';
import { expand, isComposite } from '../ops/table.ts';
import { GraphBuilder } from './graph-builder.ts';
import { rewrites, type Rewriter } from './rewrites.ts';

/** Whether an executor has a kernel for a composite. */
export type Takes = (op: string) => boolean;

/**
 * Makes a graph ready for an executor. It spells out the composites that the executor does not take, applies the
 * rewrites, computes nothing twice, and drops what nothing needs.
 */
export function optimize(graph: Graph, takes: Takes): Graph {
  // Only after the first round is it known which values have one reader.
  return new Pass(takes, true).run(new Pass(takes, false).run(graph));
}

class Pass extends GraphBuilder implements Rewriter {
  readonly #takes: Takes;
  readonly #fuses: boolean;
  readonly #readers = new Map<Value, number>();

  constructor(takes: Takes, fuses: boolean) {
    super();
    this.#takes = takes;
    this.#fuses = fuses;
  }

  run(graph: Graph): Graph {
    const readers: number[] = [];
    for (const value of [...graph.nodes.flatMap(({ inputs }) => inputs), ...graph.outputs, ...graph.updates]) {
      readers[value] = (readers[value] ?? 0) + 1;
    }
    const sources = [...graph.inputs.map((type) => this.input(type)), ...graph.state.map((type) => this.state(type))];
    const values = this.replay(graph, sources, (value, number) =>
      this.#readers.set(value, (this.#readers.get(value) ?? 0) + (readers[number] ?? 0)),
    );
    return this.finish(
      graph.outputs.map((output) => values[output]!),
      graph.updates.map((update) => values[update]!),
    );
  }

  mayFuse(op: string, part: Value): boolean {
    return this.#fuses && this.#takes(op) && this.#readers.get(part) === 1;
  }

  override apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    for (const rule of rewrites[op] ?? []) {
      const result = rule(inputs as never, attrs, this);
      if (result) return [result].flat();
    }
    const isSpeltOut = isComposite(op) && (op === 'scan' || !this.#takes(op));
    return isSpeltOut ? expand(this, op, inputs, attrs) : super.apply(op, inputs, attrs);
  }

  override scan(...args: [Value[], Value[], boolean, ScanBody]): Turn {
    return this.#takes('scan') ? super.scan(...args) : Builder.prototype.scan.apply(this, args);
  }
}
