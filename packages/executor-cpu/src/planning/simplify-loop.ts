import type { Loop, LoopOp, Term } from './loop.ts';
import { axesOf } from '../memory/views.ts';

const WITH_PRODUCT: Record<string, string | undefined> = {
  'add:float32': 'addProduct:float32',
  'sub:float32': 'subProduct:float32',
};

/** Removes each op that repeats an earlier op on the same inputs. */
function withoutRepeats(ops: LoopOp[]): LoopOp[] {
  const numbers = new Map<object, number>();
  const known = new Map<string, Term>();
  const replaced = new Map<Term, Term>();
  const numberOf = (thing: object): number => numbers.get(thing) ?? numbers.set(thing, numbers.size).size - 1;
  return ops.filter((op) => {
    op.inputs = op.inputs.map((input) => replaced.get(input) ?? input);
    const { name, inputs, outputs, view } = op;
    const [term] = outputs;
    if (outputs.length !== 1 || term!.buffer) return true;
    const key = `${name} ${term!.isPerRow} ${view ? [numberOf(view.buffer), view.offset, axesOf(view).map(({ size, stride }) => [size, stride])] : inputs.map(numberOf)}`;
    if (known.has(key)) replaced.set(term!, known.get(key)!);
    else known.set(key, term!);
    return !replaced.has(term!);
  });
}

/** Returns a loop's ops without duplicates, and fuses each multiplication into the only add or sub that reads it. */
export function simplified(loop: Loop): LoopOp[] {
  const ops = withoutRepeats(loop.ops);
  const readers = new Map<Term, number>();
  for (const input of ops.flatMap(({ inputs }) => inputs)) readers.set(input, (readers.get(input) ?? 0) + 1);
  const isSpare = (term: Term): boolean => term.op.name === 'mul:float32' && readers.get(term) === 1 && !term.buffer;
  for (const op of ops) {
    const name = WITH_PRODUCT[op.name];
    const [other, product] = op.name === 'add:float32' && !isSpare(op.inputs[1]!) ? op.inputs.toReversed() : op.inputs;
    if (name && isSpare(product!)) Object.assign(op, { name, inputs: [other!, ...product!.op.inputs] });
  }
  // Unread ops are dropped, such as a multiplication that was fused above, or a value that another loop recomputes.
  const needed = new Set<Term>();
  return ops
    .toReversed()
    .filter(({ inputs, outputs }) => {
      const isNeeded = outputs.length === 0 || outputs.some((term) => term.buffer ?? needed.has(term));
      if (isNeeded) for (const input of inputs) needed.add(input);
      return isNeeded;
    })
    .reverse();
}
