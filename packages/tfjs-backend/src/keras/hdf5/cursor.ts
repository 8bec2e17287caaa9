export const damaged = (reason: string): Error => new Error(`The HDF5 data is damaged: ${reason}.`);

export const unsupported = (feature: string): Error =>
  new Error(`The HDF5 data uses ${feature}, which Keras does not write. Load the model in Keras, and save it again.`);

/** Reads a range of bytes in order, and throws rather than read past its end. */
export class Cursor {
  readonly #bytes: Uint8Array;
  #place = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#place;
  }

  /** Makes a new cursor that begins `start` bytes into this cursor's range. */
  at(start: number, length = this.#bytes.length - start): Cursor {
    return new Cursor(new Cursor(this.#bytes).skip(start).take(length));
  }

  take(length: number): Uint8Array {
    if (!(length >= 0 && length <= this.left)) throw damaged('a size or an address points past its end');
    return this.#bytes.subarray(this.#place, (this.#place += length));
  }

  skip(length: number): this {
    this.take(length);
    return this;
  }

  /** Reads an unsigned little-endian integer. It is inexact above 2^53, which no valid size or address reaches. */
  number(size: 1 | 2 | 4 | 8): number {
    return this.take(size).reduceRight((sum, byte) => sum * 256 + byte, 0);
  }

  /** Reads `length` bytes as UTF-8 text, which ends at the first zero byte. */
  text(length: number): string {
    const bytes = this.take(length);
    const end = bytes.indexOf(0);
    return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
  }

  expect(signature: string): this {
    if (this.text(signature.length) === signature) return this;
    throw damaged(`a block of the kind ${signature} is not where it should be`);
  }
}

export const padded = (size: number): number => Math.ceil(size / 8) * 8;
