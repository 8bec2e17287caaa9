import type { Graph } from '@x/graph';
import type { Axis, Buffer, View } from './views.ts';

/** A view stands for the address of its first element. */
export type Word = string | number | View;

/** One call of a kernel: its name and settings, in the order in which its file under kernels/ reads them. */
export interface Step {
  words: Word[];
  /** Whether `written` may lie where `read` does, if this step is the last to read that. */
  mayOverwrite?(written: Buffer, read: Buffer): boolean;
  /** The error for the value at fault, if the step can fail. */
  failure?(value: number): Error;
  /** The graph of a node that has no kernel, and is left to TensorFlow. The words are then its inputs and outputs. */
  foreign?: Graph;
}

/** Starting a lane on another core costs about as much as so many cycles of work. */
const CYCLES_FOR_A_LANE = 6000;

export function lanesFor(cycles: number, threads: number): number {
  return Math.max(1, Math.min(threads, Math.floor(cycles / CYCLES_FOR_A_LANE)));
}

export const list = (items: readonly (Word | Word[] | Axis)[]): Word[] => [items.length, ...items.flat()];

export const buffersOf = ({ words }: Step): Buffer[] =>
  words.filter((word) => typeof word === 'object').map(({ buffer }) => buffer);

/** The text of some steps, once their buffers have a place. */
export function textOf(steps: readonly Step[]): string {
  const spell = (word: Word): string | number =>
    typeof word === 'object' ? `${word.buffer.base} ${word.buffer.offset + word.offset}` : word;
  return [steps.length, ...steps.flatMap(({ words }) => words.map(spell))].join(' ');
}
