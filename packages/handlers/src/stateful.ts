import { describeType, isPlainObject } from './values.ts';

/** Anything whose state can be saved and restored. */
export interface Stateful<Dict = unknown> {
  /** A copy of the state: a tree of plain objects, arrays, primitives, typed arrays and NdArrays. */
  stateDict(): Dict;
  /** Awaited before a handler calls `stateDict()`, for state that has to be fetched, such as from a GPU. */
  beforeStateDict?(): unknown;
  /** Takes on a state that `stateDict()` gave. */
  loadStateDict(dict: Dict): unknown;
  /** Throws if `loadStateDict(dict)` would, and changes nothing. */
  checkStateDict?(dict: Dict): unknown;
  /** Promises that nothing changes the arrays in a state later, so that they can be written while training goes on. */
  readonly givesCopies?: boolean;
}

export function isStateful(value: unknown): value is Stateful {
  const candidate = value as Partial<Stateful> | null | undefined;
  return typeof candidate?.stateDict === 'function' && typeof candidate.loadStateDict === 'function';
}

export function checkStateful(name: string, value: unknown): void {
  if (isStateful(value)) return;
  throw new TypeError(`${name} must have stateDict() and loadStateDict(), but is ${describeType(value)}.`);
}

export function checkStatefuls(name: string, parts: unknown): void {
  if (!isPlainObject(parts)) {
    throw new TypeError(`${name} must name its parts, as in { model, optimizer }, but is ${describeType(parts)}.`);
  }
  for (const [key, part] of Object.entries(parts)) checkStateful(`${name}.${key}`, part);
}
