/** Surrounds the parts of a run that make resources, so that a backend can free them. */
export interface EngineScope {
  /** Wraps each `iterator.next()`. With async data, the result is a promise. */
  fetch<T>(next: () => T): T;
  /** Wraps each step. With an async step, the result is a promise. */
  step<T>(run: () => T): T;
  /** Called when a run ends or throws, after the last handler. Not called on an interrupt. */
  close(): void;
}
