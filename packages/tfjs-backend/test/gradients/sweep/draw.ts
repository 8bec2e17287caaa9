import { createHash } from 'node:crypto';

export const sizeOf = (shape) => shape.reduce((product, size) => product * size, 1);

/** Seeded draws of shapes, options and values. */
export class Draw {
  #seed;
  #count = 0;
  #block = Buffer.alloc(0);

  constructor(...seed) {
    this.#seed = seed.join('/');
  }

  unit() {
    const place = this.#count++ % 16;
    if (place === 0) this.#block = createHash('sha512').update(`${this.#seed}/${this.#count}`).digest();
    return this.#block.readUInt32LE(place * 4) / 2 ** 32;
  }

  int = (low, high) => low + Math.floor(this.unit() * (high - low + 1));
  bool = () => this.unit() < 0.5;
  pick = (...options) => options[this.int(0, options.length - 1)];
  list = (length, make) => Array.from({ length }, (_, i) => make(i));
  ints = (length, low, high) => this.list(length, () => this.int(low, high));
  shape = (lowRank = 0, highRank = 4) => this.ints(this.int(lowRank, highRank), 1, 3);

  shuffled(values) {
    return values
      .map((value) => [this.unit(), value])
      .sort((a, b) => a[0] - b[0])
      .map(([, value]) => value);
  }

  /** An axis, counted from either end. */
  axis = (rank) => this.int(-rank, rank - 1);

  /** All axes (undefined), one, or several in any order. */
  axes(rank) {
    if (rank === 0) return undefined;
    const several = this.shuffled(this.list(rank, (axis) => this.pick(axis, axis - rank))).slice(this.int(0, rank - 1));
    return this.pick(undefined, this.axis(rank), several, several);
  }

  /** A shape that broadcasts to the given one. */
  narrowed = (shape) => shape.slice(this.pick(0, this.int(0, shape.length))).map((size) => this.pick(size, size, 1));

  /** An input with values anywhere in a range. */
  real = (shape, low = -1.5, high = 1.5) => this.from(shape, () => low + this.unit() * (high - low));

  /** An input whose values keep clear of whole numbers and halves, where ops have their kinks. */
  offGrid = (shape, low = -3, high = 3) =>
    this.from(shape, () => this.int(2 * low, 2 * high - 1) / 2 + 0.1 + this.unit() * 0.3);

  /** An input whose values keep clear of each other, so that a small step does not change their order. */
  distinct(shape) {
    const size = sizeOf(shape);
    return { shape, values: this.shuffled(this.list(size, (i) => (i - size / 2 + 0.25) / 16)) };
  }

  from = (shape, make) => ({ shape, values: this.list(sizeOf(shape), make) });
}
