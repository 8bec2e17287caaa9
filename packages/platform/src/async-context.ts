import { AsyncLocalStorage } from 'node:async_hooks';

/** A value that code sees while `run` runs it, across its awaits too. */
export class AsyncContext<Value> {
  readonly #storage = new AsyncLocalStorage<Value>();

  /** A browser cannot follow awaits. There the value ends as the body returns, or as its promise settles. */
  constructor(_inBrowser: 'until-return' | 'until-settled') {}

  get(): Value | undefined {
    return this.#storage.getStore();
  }

  run<Result>(value: Value, body: () => Result): Result {
    return this.#storage.run(value, body);
  }

  /** Stops following awaits until the next `run`. Following them slows every promise in the process. */
  rest(): void {
    this.#storage.disable();
  }
}
