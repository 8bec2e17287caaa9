import { deflateRawSync } from 'node:zlib';
import type { Point } from './page-data.ts';

export const CHUNK_LENGTH = 4096;
/** So a metric keeps its latest 2,097,152 values. */
const MAX_CHUNKS = 512;

export interface ValueLogState {
  chunks: Uint8Array[];
  /** The steps and values that fill no chunk yet, in turns. */
  open: Float64Array;
}

/** Every value of a metric. A full chunk is compressed once, so that writing the page again only copies it. */
export class ValueLog {
  readonly #chunks: Uint8Array[];
  #open: number[];

  constructor(state?: ValueLogState) {
    this.#chunks = [...(state?.chunks ?? [])];
    this.#open = [...(state?.open ?? [])];
  }

  get length(): number {
    return this.#chunks.length * CHUNK_LENGTH + this.#open.length / 2;
  }

  add(step: number, value: number): void {
    if (this.#open.push(step, value) < 2 * CHUNK_LENGTH) return;
    if (this.#chunks.push(compress(this.#open)) > MAX_CHUNKS) this.#chunks.shift();
    this.#open = [];
  }

  /** The latest full chunks, up to a number, and one of the values after them, which ends with `last`. */
  toPage(maxChunks: number, last: Point | null): string[] {
    const rest = last ? [...this.#open, last.step, last.value] : this.#open;
    const chunks = this.#chunks.slice(Math.max(0, this.#chunks.length - maxChunks));
    if (rest.length > 0) chunks.push(compress(rest));
    return chunks.map((chunk) => Buffer.from(chunk).toString('base64'));
  }

  /** A chunk never changes, so states share it. */
  stateDict(): ValueLogState {
    return { chunks: [...this.#chunks], open: Float64Array.from(this.#open) };
  }
}

/** Steps are stored as differences, which repeat and so take next to no room. */
function compress(pairs: readonly number[]): Uint8Array {
  const count = pairs.length / 2;
  const numbers = new Float64Array(pairs.length);
  for (let i = 0; i < count; i++) {
    numbers[i] = pairs[2 * i]! - (i > 0 ? pairs[2 * i - 2]! : 0);
    numbers[count + i] = pairs[2 * i + 1]!;
  }
  return new Uint8Array(deflateRawSync(numbers, { level: 1 }));
}
