import { hash, mix } from './hash.ts';

/** Random numbers. The nth draw depends only on n and on what the generator was made for. */
export interface Random {
  /** Uniform in [0, 1). */
  float(): number;
  /** A whole number from 0 to `count - 1`. */
  int(count: number): number;
  /** Normal, with mean 0 and standard deviation 1. */
  normal(): number;
}

export class KeyedRandom implements Random {
  readonly #low: number;
  readonly #high: number;
  #draws = 0;

  constructor(...key: number[]) {
    this.#low = hash(0, key);
    this.#high = hash(1, key);
  }

  #bits(): number {
    return mix(mix(Math.imul(++this.#draws, 0x9e3779b9) ^ this.#low) + this.#high);
  }

  float(): number {
    return ((this.#bits() >>> 5) * 2 ** 26 + (this.#bits() >>> 6)) / 2 ** 53;
  }

  int(count: number): number {
    return Math.floor(this.float() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.float())) * Math.cos(2 * Math.PI * this.float());
  }
}
