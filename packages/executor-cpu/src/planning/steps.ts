import { buffersOf } from '../instructions/encode.ts';
import type { Fields, Instruction, Opcode } from '../instructions/types.ts';
import type { Buffer } from '../memory/views.ts';

/** What the planner must know of an instruction besides its fields. */
export interface Needs {
  /** How many elements of scratch memory each of its threads uses. */
  scratch?: number;
  canFail?: boolean;
  /** Tells whether `written` may reuse the memory of `read`, provided that no later step uses `read`. */
  mayOverwrite?(written: Buffer, read: Buffer): boolean;
}

/** A step is one instruction of a plan, with the buffers that it reads and writes. */
export interface Step extends Instruction, Needs {
  readonly buffers: readonly Buffer[];
}

export function stepOf<Name extends Opcode>(opcode: Name, fields: Fields<Name>, needs?: Needs): Step {
  return { opcode, fields, buffers: buffersOf({ opcode, fields }), ...needs };
}

/** Returns the elements of scratch memory for arrays of these sizes, each of which starts on a cache line. */
export const scratchFor = (...sizes: number[]): number => sizes.reduce((sum, size) => sum + roundUp(size, 16), 0);

export const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

/** Handing work to another thread costs about this many processor cycles. */
const CYCLES_FOR_A_THREAD = 6000;

/** Returns how many threads are worth using for work that takes `cycles` processor cycles. */
export function threadsFor(cycles: number, threads: number): number {
  return Math.max(1, Math.min(threads, Math.floor(cycles / CYCLES_FOR_A_THREAD)));
}
