/**
 * Gives a function that reads the fields to guard in an object, or undefined to ignore the object. Fields that hold
 * objects are guarded in their turn.
 */
export type Fields = (object: object) => (() => readonly unknown[]) | undefined;

/**
 * A snapshot of the fields of an object and of the objects inside it. It `holds` for as long as none of them has
 * changed.
 */
export class Guard {
  readonly #reads: (() => readonly unknown[])[] = [];
  readonly #values: (readonly unknown[])[] = [];

  constructor(root: object, fields: Fields) {
    // A Set's iterator also visits items that are added during the loop, so this reaches objects at any depth.
    const found = new Set([root]);
    for (const object of found) {
      const read = fields(object);
      if (!read) continue;
      const values = [...read()];
      this.#reads.push(read);
      this.#values.push(values);
      for (const value of values) if (typeof value === 'object' && value !== null) found.add(value);
    }
  }

  get holds(): boolean {
    for (let index = 0; index < this.#reads.length; index++) {
      const now = this.#reads[index]!();
      const then = this.#values[index]!;
      if (now.length !== then.length) return false;
      for (let place = 0; place < then.length; place++) if (!Object.is(now[place], then[place])) return false;
    }
    return true;
  }
}
