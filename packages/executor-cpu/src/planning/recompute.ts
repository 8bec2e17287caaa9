import type { Loop, Term } from './loop.ts';
import { isDense, type Buffer } from '../memory/views.ts';

const CHEAP = /^((add|sub|mul|relu6?|relu6?Grad):float32|dropoutMask)$/;
const MAX_OPS = 6;
/** Smaller values stay in the cache anyway. */
const MIN_SIZE = 2 ** 14;

/**
 * Repeats the cheap ops of an earlier loop in a later loop, where that saves a pass over memory. Batch norm, for
 * example, stores only its input, from which the backward pass recomputes the deviations and the activation.
 */
export class Recomputer {
  /** These large buffers are already kept for an earlier recomputation, so reading them costs no more memory. */
  readonly #kept = new Set<Buffer>();

  /** Tells whether a term is cheap to recompute, and keeps no more large buffers alive than storing the term would. */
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
    // A term that has no buffer yet saves one by being recomputed, so it may keep one more source alive.
    if ([...sources].filter((buffer) => !this.#kept.has(buffer)).length > (term.buffer ? 0 : 1)) return false;
    for (const buffer of sources) this.#kept.add(buffer);
    return true;
  }

  /** Copies the ops that compute a term into another loop. */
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
