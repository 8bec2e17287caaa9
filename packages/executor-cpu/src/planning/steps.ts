import { buffersOf } from '../instructions/encode.ts';
import type { Fields, Instruction, Opcode } from '../instructions/types.ts';
import type { Buffer } from '../memory/views.ts';

/** What the planner must know of an instruction besides its fields. */
export interface Needs {
  /** How many elements of scratch memory each of its threads uses. */
  scratch?: number;
  canFail?: boolean;
  /** Whether `written` may lie where `read` does, if this step is the last to read that. */
  mayOverwrite?(written: Buffer, read: Buffer): boolean;
}

/** An instruction while its graph is planned. */
export interface Step extends Instruction, Needs {
  readonly buffers: readonly Buffer[];
}

export function stepOf<Name extends Opcode>(opcode: Name, fields: Fields<Name>, needs?: Needs): Step {
  return { opcode, fields, buffers: buffersOf({ opcode, fields }), ...needs };
}

/** The scratch memory for pieces of these sizes, each of which starts on a line of the cache. */
export const scratchFor = (...sizes: number[]): number => sizes.reduce((sum, size) => sum + roundUp(size, 16), 0);

export const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

/** Starting a thread on its share costs about as much as so many cycles of work. */
const CYCLES_FOR_A_THREAD = 6000;

/** How many of the threads are worth using for so many cycles of work. */
export function threadsFor(cycles: number, threads: number): number {
  return Math.max(1, Math.min(threads, Math.floor(cycles / CYCLES_FOR_A_THREAD)));
}
