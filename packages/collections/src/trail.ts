/** Collections may be nested this deep. */
const MAX_DEPTH = 1000;

/** The way from the root to the value being visited. It stops cycles and names the place in errors. */
export class Trail {
  readonly #ancestors: object[] = [];
  readonly #keys: unknown[] = [];

  enter(collection: object): void {
    if (this.#ancestors.includes(collection)) {
      throw new TypeError(
        `The collection contains itself at ${this}. Break the cycle, or match the value that starts it.`,
      );
    }
    if (this.#keys.length === MAX_DEPTH) {
      throw new RangeError(`The collection is nested more than ${MAX_DEPTH} levels deep at ${this}. Flatten it.`);
    }
    this.#ancestors.push(collection);
    this.#keys.push(undefined);
  }

  moveTo(key: unknown): void {
    this.#keys[this.#keys.length - 1] = key;
  }

  leave(): void {
    this.#ancestors.pop();
    this.#keys.pop();
  }

  toString(): string {
    const steps = this.#keys.map(formatKey);
    if (steps.length > 24) steps.splice(12, steps.length - 24, ' ... ');
    return `data${steps.join('')}`;
  }
}

function formatKey(key: unknown): string {
  if (typeof key === 'string') return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return Object(key) === key ? '[<object>]' : `[${String(key)}]`;
}
