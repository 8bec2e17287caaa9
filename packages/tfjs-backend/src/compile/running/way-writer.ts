import { GraphBuilder, type Value } from '@x/graph';
import type { Mark, Traced } from '../recording/trail.ts';

/** Writes the marks of one way through a step as a graph. The caller says what the feeds and the variables become. */
export class WayWriter extends GraphBuilder {
  readonly #values = new Map<Traced, Value>();

  /** Lets these values of the graph stand for a mark's outputs. */
  define({ outputs }: Mark, values: readonly Value[]): void {
    outputs.forEach((output, index) => this.#values.set(output, values[index]!));
  }

  /** Writes a mark that is an op. */
  write(mark: Mark): void {
    this.origin = mark.origin;
    this.define(mark, this.apply(mark.op, this.valuesOf(mark.inputs), mark.attrs));
  }

  valuesOf(traced: readonly Traced[]): Value[] {
    return traced.map((each) => this.#values.get(each)!);
  }
}

/** These marks, and all that they are computed from. */
export function withSources(marks: readonly Mark[]): Set<Mark> {
  // A Set's iterator also visits what is added on the way.
  const needed = new Set(marks);
  for (const { inputs } of needed) for (const { mark } of inputs) needed.add(mark);
  return needed;
}
