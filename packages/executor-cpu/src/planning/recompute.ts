import type { Loop, Term } from './loop.ts';
import { isDense, type Buffer } from '../memory/views.ts';

const CHEAP = /^((add|sub|mul|relu6?|relu6?Grad):float32|dropoutMask)$/;
const MAX_OPS = 6;
/** Smaller values stay in the cache anyway. */
const MIN_SIZE = 2 ** 14;

/**
 * Computes a value of an earlier loop again, where that saves a pass over memory. So batch norm keeps only its input,
 * and its gradient finds the deviations and the activation from that.
 */
export class Recomputer {
  /** The large buffers that already stay in memory so that something can be computed from them again. */
  readonly #kept = new Set<Buffer>();

  /** Whether computing a term again needs no more large buffers than storing it would. */
  pays(term: Term): boolean {
    const sources = new Set<Buffer>();
    let count = 0;
    const isCheap = ({ op, isPerRow }: Term): boolean => {
      if (isPerRow) return false;
      if (op.name !== 'load') return CHEAP.test(op.name) && ++count <= MAX_OPS && op.inputs.every(isCheap);
      if (isDense(op.view!)) sources.add(op.view!.buffer);
      return isDense(op.view!) || op.view!.buffer.size * 16 <= op.loop.size;
    };
    if (term.op.loop.size < MIN_SIZE || !isCheap(term) || count === 0) return false;
    // A value that has not been written yet can give its place in memory to one source.
    if ([...sources].filter((buffer) => !this.#kept.has(buffer)).length > (term.buffer ? 0 : 1)) return false;
    for (const buffer of sources) this.#kept.add(buffer);
    return true;
  }

  /** Adds the ops that give a term to another loop. */
  repeat({ op }: Term, loop: Loop): Term {
    return loop.add(
      op.name,
      op.inputs.map((input) => this.repeat(input, loop)),
      1,
      false,
      op.view,
    ).outputs[0]!;
  }
}
