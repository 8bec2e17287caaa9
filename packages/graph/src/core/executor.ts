import type { Graph, Type } from './graph.ts';
import { sizeOf } from './shapes.ts';

/** The elements of a value, row by row. A boolean is a byte, and a complex number is two floats. */
export type Elements = Float32Array | Int32Array | Uint8Array;

/** A synchronous executor gives results as they are, and one that cannot wait, as in a browser, gives promises. */
export type Outcome<Result, Async extends boolean> = Async extends true ? Promise<Result> : Result;

/** Runs graphs on some device. Calls take effect in the order in which they are made. */
export interface Executor<Async extends boolean = false> {
  /** Makes state, such as a weight, from a copy of `elements`. Any number of programs may share it. */
  store(type: Type, elements: Elements): Stored<Async>;
  /** Makes a graph ready to run. This disturbs no other program. */
  prepare(graph: Graph): Program<Async>;
}

/** One entry of state, in the executor's memory. */
export interface Stored<Async extends boolean = false> {
  /** A copy of the elements. Given a count, an executor may leave out those after the first so many. */
  read(count?: number): Outcome<Elements, Async>;
  /** Replaces the elements with a copy of these. */
  write(elements: Elements): void;
  dispose(): void;
}

/** A graph that is ready to run. */
export interface Program<Async extends boolean = false> {
  /** Gives the graph's outputs, and updates the state. It keeps no input. A failed `check` leaves the state as it was. */
  run(inputs: readonly Elements[], state: readonly Stored<Async>[]): Outcome<Elements[], Async>;
  dispose(): void;
}

/** The error of a node that failed as it ran, such as for an index out of range. */
export class NodeError extends Error {
  readonly origin: string | undefined;

  constructor(cause: string, origin?: string) {
    super(origin === undefined ? cause : `In ${origin}: ${cause}`);
    this.origin = origin;
  }
}

/** Zeros for a value of this type. */
export function allocate({ shape, dtype }: Type): Elements {
  const size = sizeOf(shape);
  if (dtype === 'bool') return new Uint8Array(size);
  return dtype === 'int32' ? new Int32Array(size) : new Float32Array(dtype === 'complex64' ? 2 * size : size);
}
