export class AsyncContext<Value> {
  readonly #lastsUntilSettled: boolean;
  /** Of the bodies that are running, the innermost. */
  #running: { value: Value } | undefined;
  /** The bodies whose promises have not settled, oldest first. */
  readonly #waiting: { value: Value }[] = [];

  constructor(inBrowser: 'until-return' | 'until-settled') {
    this.#lastsUntilSettled = inBrowser === 'until-settled';
  }

  get(): Value | undefined {
    return (this.#running ?? this.#waiting.at(-1))?.value;
  }

  run<Result>(value: Value, body: () => Result): Result {
    const [outer, own, place] = [this.#running, { value }, this.#waiting.length];
    this.#running = own;
    try {
      const result = body();
      if (!this.#lastsUntilSettled || !(result instanceof Promise)) return result;
      // Bodies that this one started stay on top of it.
      this.#waiting.splice(place, 0, own);
      return result.finally(() => this.#waiting.splice(this.#waiting.indexOf(own), 1)) as Result;
    } finally {
      this.#running = outer;
    }
  }

  rest(): void {}
}
