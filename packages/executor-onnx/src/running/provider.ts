import type { Elements, Outcome, Type } from '@x/graph';
import type { Target } from '../lowering/lowering.ts';

/** An input or output of a model. */
export interface Port extends Type {
  name: string;
}

/** Inputs and outputs pass through JavaScript's memory. State and its updates stay in the provider's. */
export type Ports = Record<'inputs' | 'state' | 'outputs' | 'updates', Port[]>;

/** One way to ONNX Runtime. It knows models and tensors, and nothing of graphs. `Held` is a tensor in its memory. */
export interface Provider<Held = unknown, Async extends boolean = false> {
  readonly target: Target;
  readonly isAsync: Async;
  /** Takes over the elements. */
  hold(type: Type, elements: Elements): Outcome<Held, Async>;
  read(held: Held): Outcome<Elements, Async>;
  free(held: Held): void;
  open(model: Uint8Array, ports: Ports): Outcome<Session<Held, Async>, Async>;
}

export interface Session<Held = unknown, Async extends boolean = false> {
  /** A provider that can write an update over a tensor that is no longer needed takes that from `spare`. */
  run(inputs: Elements[], state: Held[], spare: (update: number) => Held): Outcome<Results<Held>, Async>;
  close(): void;
}

export interface Results<Held> {
  outputs: Elements[];
  updates: Held[];
}

export function byName<Item>(ports: Port[], items: Item[]): Record<string, Item> {
  const named: Record<string, Item> = {};
  ports.forEach(({ name }, index) => (named[name] = items[index]!));
  return named;
}
