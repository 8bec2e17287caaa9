const MAX_KEY_LENGTH = 250;

/** Gives each name a key that MLflow accepts, and never one key to two names. */
export class MlflowKeys {
  readonly #keys: Map<string, string>;
  readonly #taken: Set<string>;

  constructor(entries: [string, string][] = []) {
    this.#keys = new Map(entries);
    this.#taken = new Set(this.#keys.values());
  }

  keyOf(name: string): string {
    const known = this.#keys.get(name);
    if (known !== undefined) return known;
    // The file store makes a path of each key, so no part of one may be empty or only dots.
    const legal = cut(name.replace(/[^\p{L}\p{N}_.\- /]/gu, '_'), MAX_KEY_LENGTH - 10)
      .split('/')
      .map((part) => part.replace(/^\.\.|^\.?$/, '_'))
      .join('/');
    let key = cut(legal, MAX_KEY_LENGTH - 6);
    for (let n = 2; this.#taken.has(key); n++) key = `${cut(legal, MAX_KEY_LENGTH - 6)}_${n}`;
    this.#keys.set(name, key);
    this.#taken.add(key);
    return key;
  }

  entries(): [string, string][] {
    return [...this.#keys];
  }
}

/** Shortens text without leaving half of a character, which the server cannot decode. */
export function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}/gu, '_');
}
