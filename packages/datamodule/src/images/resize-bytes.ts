// Resizing bytes is most of a loader's own work, so its inner loops are vector code in WebAssembly.
import { allocate } from '../datasets/allocate.ts';
import type { Taps } from './filters.ts';
import type { Picture, Rectangle } from './picture.ts';
import { RESIZE_WASM } from './resize-wasm.ts';

const FRACTION_BITS = 22;
/** The loops take this many bytes or rows at a time, and so reach that far past the end. */
const [SPARE_BYTES, SPARE_ROWS] = [32, 4];
const PAGE_BYTES = 2 ** 16;
const MOST_BYTES = 2 ** 32 - PAGE_BYTES;
/** An instance's memory never shrinks, so one that has grown past this is dropped. */
const KEPT_BYTES = 2 ** 26;

/** What wasm/resize.c exports. */
interface Loops {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  __heap_base: { value: number };
  across(...args: number[]): void;
  down(...args: number[]): void;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Loops };
};

let compiled: object | undefined;
let kept: Loops | undefined;

/** An instance, and the address in its memory of a block of each of these sizes. */
function reserve(sizes: number[]): [Loops, ...number[]] {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(RESIZE_WASM), (letter) => letter.charCodeAt(0)));
  const loops = kept ?? new WebAssembly.Instance(compiled).exports;
  let end = loops.__heap_base.value;
  const addresses = sizes.map((size) => {
    const address = 16 * Math.ceil(end / 16);
    end = address + size + SPARE_BYTES;
    return address;
  });
  if (end > MOST_BYTES) throw new RangeError('Resizing this picture would take more than 4 GB. Use smaller sizes.');
  const lacking = end - loops.memory.buffer.byteLength;
  if (lacking > 0) loops.memory.grow(Math.ceil(lacking / PAGE_BYTES));
  kept = end > KEPT_BYTES ? undefined : loops;
  return [loops, ...addresses];
}

const bytesOf = ({ firsts, weights }: Taps): number => 4 * (2 * firsts.length + weights.length);

/** Writes taps into the memory, with weights in fixed point, and gives the arguments that describe them. */
function placeTaps(buffer: ArrayBuffer, address: number, { firsts, counts, weights, stride }: Taps): number[] {
  const count = firsts.length;
  const words = new Int32Array(buffer, address, 2 * count + weights.length);
  words.set(firsts);
  words.set(counts, count);
  for (let at = 0; at < weights.length; at++) {
    words[2 * count + at] = weights[at]! * 2 ** FRACTION_BITS + (weights[at]! < 0 ? -0.5 : 0.5);
  }
  return [address, address + 4 * count, address + 8 * count, stride, count];
}

/** Resizes a part of the picture, first across and then down. */
export function resizeBytes(picture: Picture, part: Rectangle, across: Taps, down: Taps): Uint8Array {
  const [{ top, left, height }, { data, width, channels }] = [part, picture];
  const [oldLine, newLine] = [width * channels, across.firsts.length * channels];
  const [middleLine, length] = [newLine + SPARE_BYTES, down.firsts.length * newLine];
  const rows = height + SPARE_ROWS;
  const sizes = [rows * oldLine, rows * middleLine, length, bytesOf(across), bytesOf(down)];
  const [loops, source, middle, target, acrossAt, downAt] = reserve(sizes);
  const { buffer } = loops.memory;
  new Uint8Array(buffer, source).set(data.subarray(top * oldLine + left * channels, (top + height) * oldLine));
  loops.across(source!, oldLine, middle!, middleLine, height, channels, ...placeTaps(buffer, acrossAt!, across));
  loops.down(middle!, middleLine, target!, newLine, ...placeTaps(buffer, downAt!, down));
  const resized = new Uint8Array(buffer, target, length);
  const result = allocate(resized, length);
  result.set(resized);
  return result;
}
