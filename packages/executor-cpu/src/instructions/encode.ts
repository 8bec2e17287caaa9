import { bytesOf, type Buffer, type View } from '../memory/views.ts';
import { ADDRESSES, ENUMS, INSTRUCTIONS } from './description.ts';
import { layouts, wordsOf } from './layout.ts';
import type { Instruction } from './types.ts';

const OPCODES = Object.keys(INSTRUCTIONS);
const addresses = new Map<string, readonly string[]>(Object.entries(ADDRESSES));
const enums = new Map<string, readonly string[]>(Object.entries(ENUMS));

const itemsOf = (value: unknown, form: string): readonly unknown[] =>
  form === 'list' ? (value as unknown[]) : value === undefined ? [] : [value];

/** Returns the buffers that an instruction uses, except those in a scan's body, which has a plan of its own. */
export function buffersOf({ opcode, fields }: Instruction): Buffer[] {
  const buffers = new Set<Buffer>();
  const visit = (struct: string, values: object): void => {
    for (const { name, kind, form } of layouts.get(struct)!.fields) {
      if (kind === 'Axis' || !(addresses.has(kind) || layouts.has(kind))) continue;
      for (const item of itemsOf(values[name as keyof object], form)) {
        if (addresses.has(kind)) buffers.add((item as View).buffer);
        else visit(kind, item as object);
      }
    }
  };
  visit(opcode, fields);
  return [...buffers];
}

/** Encodes instructions as the C++ structs that the kernels read. Every buffer must already be placed. */
export function encode(instructions: readonly Instruction[]): Int32Array {
  /** Each 8-byte word of the plan takes two entries here, the lower half first. */
  let halves = new Int32Array(256);
  let end = 0;

  function reserve(words: number): number {
    if (2 * (end + words) > halves.length) {
      const larger = new Int32Array(4 * (end + words));
      larger.set(halves);
      halves = larger;
    }
    return (end += words) - words;
  }

  function integer(at: number, value: number): void {
    halves[2 * at] = value;
    halves[2 * at + 1] = Math.floor(value / 2 ** 32);
  }

  function list(at: number, kind: string, items: readonly unknown[]): void {
    const words = wordsOf(kind);
    const start = reserve(words * items.length);
    integer(at, 8 * (start - at));
    integer(at + 1, items.length);
    for (let index = 0; index < items.length; index++) write(start + index * words, kind, items[index]);
  }

  function write(at: number, kind: string, value: unknown): void {
    if (kind === 'size' || kind === 'flag') return integer(at, Number(value));
    const struct = layouts.get(kind);
    if (struct) {
      for (const field of struct.fields) {
        const item = (value as Record<string, unknown>)[field.name];
        if (field.form === 'plain') write(at, field.kind, item);
        else list(at, field.kind, itemsOf(item, field.form));
        at += field.words;
      }
    } else if (addresses.has(kind)) {
      const { buffer, offset } = value as View;
      if (!addresses.get(kind)!.includes(buffer.type)) throw new TypeError(`A plan has ${buffer.type} for ${kind}.`);
      integer(at, buffer.base!);
      integer(at + 1, buffer.offset + offset * bytesOf(buffer.type));
      write(at + 2, 'ElementType', buffer.type);
    } else if (kind === 'Instruction') {
      const { opcode, fields } = value as Instruction;
      const start = reserve(wordsOf(opcode));
      integer(at, OPCODES.indexOf(opcode));
      integer(at + 1, 8 * (start - at));
      write(start, opcode, fields);
    } else if (kind === 'number') new Float64Array(halves.buffer)[at] = value as number;
    else integer(at, enums.get(kind)!.indexOf(value as string));
  }

  list(reserve(2), 'Instruction', instructions);
  return halves.subarray(0, 2 * end);
}
