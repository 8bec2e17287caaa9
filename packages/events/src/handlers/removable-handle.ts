/** Undoes a registration, by `remove()` or at the end of a `using` block. Removing twice is harmless. */
export interface RemovableHandle extends Disposable {
  remove(): void;
}

export function removableHandle(remove: () => void): RemovableHandle {
  return { remove, [Symbol.dispose]: remove };
}
