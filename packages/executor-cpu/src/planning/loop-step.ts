import { sizeOf } from '@x/graph';
import { ELEMENTWISE } from '../instructions/description.ts';
import type { Fields } from '../instructions/types.ts';
import { axesOf, denseView, isDense, isNarrow, isWholeBuffer, type Buffer, type View } from '../memory/views.ts';
import { commonMultiple, type Loop, type LoopOp, type Term } from './loop.ts';
import { simplified } from './simplify-loop.ts';
import { scratchFor, stepOf, threadsFor, type Step } from './steps.ts';

/** With this many elements in a block, about a dozen blocks fit the L1 cache. */
const BLOCK = 512;
const MAX_PERIOD = 2048;
const ELEMENTS_IN_A_CYCLE = 8;
/** A strided store, as of a picture's padding, misses the cache and takes as long as this many other ops. */
const PASSES_FOR_A_STORE = 6;

/** The number of each elementwise function, by its name and type, as in `add:float32`. */
export const FUNCTIONS: ReadonlyMap<string, number> = new Map(
  Object.entries(ELEMENTWISE)
    .flatMap(([type, names]) => names.map((name) => `${name}:${type}`))
    .map((name, number) => [name, number]),
);

/** Returns the number of elements after which a broadcast view repeats, or its size if it never does. */
function periodOf(view: View): number {
  const axes = axesOf(view);
  return sizeOf(axes.slice(axes[0]?.stride === 0 ? 1 : 0).map(({ size }) => size));
}

/**
 * Chooses a block's length: a multiple of the loop's unit and, if possible, of the period of each broadcast input. Such
 * an input is then the same in every block, and is loaded only once.
 */
function blockOf({ unit, size }: Loop, ops: LoopOp[]): number {
  for (const { name, view, outputs } of ops) {
    const common = name === 'load' && !outputs[0]!.isPerRow && !isDense(view!) && commonMultiple(unit, periodOf(view!));
    if (common && common <= MAX_PERIOD && common < size) unit = common;
  }
  const aligned = commonMultiple(unit, 16) <= BLOCK ? commonMultiple(unit, 16) : unit;
  return Math.min(size, aligned * Math.max(1, Math.round(BLOCK / aligned)));
}

function fieldsOf(name: string, isPerRow: boolean, operands: number[], view?: View): Fields<'LoopOp'> {
  const axes = view ? axesOf(view) : [];
  while (view && axes.length < 2) axes.unshift({ size: 1, stride: 0 });
  const kind = FUNCTIONS.has(name) ? 'elementwise' : (name as Fields<'LoopOp'>['kind']);
  return { kind, function: FUNCTIONS.get(name) ?? 0, isPerRow, operands, view, axes };
}

const isLoaded = ({ op, buffer }: Term): boolean => op.name === 'load' && !buffer;

/** A stream is a term that is read or written directly in its buffer. Other terms use a register in scratch memory. */
const isStream = (term: Term): boolean =>
  term.buffer !== undefined || (isLoaded(term) && isDense(term.op.view!) && !isNarrow(term.op.view!));

/** Turns a loop into an instruction, and gives each of its terms a stream or a register. */
export function loopStep(loop: Loop, maxThreads: number): Step {
  const ops = simplified(loop);
  const block = blockOf(loop, ops);
  const terms = ops.flatMap(({ outputs }) => outputs);
  const streams = terms.filter(isStream);
  const invariants = terms.filter(
    (term) => isLoaded(term) && !isStream(term) && (term.isPerRow ? 1 : block) % periodOf(term.op.view!) === 0,
  );
  const operands = new Map([...streams, ...invariants].map((term, index) => [term, index]));
  const fixed = operands.size;
  const lastReaders = new Map<Term, LoopOp>();
  for (const op of ops) for (const input of op.inputs) lastReaders.set(input, op);

  let next = fixed;
  const free: number[] = [];
  const invariant: Fields<'LoopOp'>[] = [];
  const repeated: Fields<'LoopOp'>[] = [];
  const sums: Fields<'ColumnSum'>[] = [];
  for (const op of ops) {
    const { name, inputs, outputs, view } = op;
    if (name === 'load' && isLoaded(outputs[0]!) && isStream(outputs[0]!)) continue;
    const spent = [...new Set(inputs)].filter((term) => lastReaders.get(term) === op && operands.get(term)! >= fixed);
    const release = (): number => free.push(...spent.splice(0).map((term) => operands.get(term)!));
    // An elementwise op can work in place, so its outputs may reuse the registers of its inputs.
    if (FUNCTIONS.has(name)) release();
    for (const term of outputs) if (!operands.has(term)) operands.set(term, free.pop() ?? next++);
    const places = [...inputs, ...outputs].map((term) => operands.get(term)!);
    release();
    if (name === 'columnSum') {
      sums.push({ operand: next, columns: sizeOf(view!.shape), result: view! });
      repeated.push(fieldsOf('add:float32', false, [next, places[0]!, next++]));
      continue;
    }
    const isPerRow = inputs.some((term) => term.isPerRow) || outputs.some((term) => term.isPerRow);
    (invariants.includes(outputs[0]!) ? invariant : repeated).push(fieldsOf(name, isPerRow, places, view));
  }

  const passes = repeated.reduce((sum, { kind }) => sum + (kind === 'store' ? PASSES_FOR_A_STORE : 1), streams.length);
  const cycles = (loop.size * passes) / ELEMENTS_IN_A_CYCLE;
  const registers = next - streams.length;
  const fields = {
    threads: Math.min(threadsFor(cycles, maxThreads), Math.ceil(loop.size / block)),
    size: loop.size,
    block,
    columns: loop.columns ?? 1,
    registers,
    streams: streams.map(({ buffer, op, isPerRow }) => ({
      start: buffer ? denseView([buffer.size], buffer) : op.view!,
      isPerRow,
    })),
    invariant,
    ops: repeated,
    sums,
  };
  return stepOf('Loop', fields, {
    scratch: scratchFor(...sums.map(({ columns }) => columns), 2 * next) + registers * scratchFor(block + 16),
    mayOverwrite: (written, read) => isReadBeforeWritten(ops, lastReaders, read, written),
  });
}

/** Tells whether the loop finishes reading each block of `read` before it writes the same block of `written`. */
function isReadBeforeWritten(ops: LoopOp[], lastReaders: Map<Term, LoopOp>, read: Buffer, written: Buffer): boolean {
  if (read.size !== written.size) return false;
  const result = ops.flatMap(({ outputs }) => outputs).find(({ buffer }) => buffer === written);
  const uses = ops.filter(({ view }) => view?.buffer === read);
  const isInTime = (use: LoopOp): boolean =>
    use.name === 'load' &&
    use.outputs[0]!.isPerRow === result!.isPerRow &&
    isWholeBuffer(use.view!) &&
    ops.indexOf(lastReaders.get(use.outputs[0]!) ?? use) <= ops.indexOf(result!.op);
  return result !== undefined && uses.length > 0 && uses.every(isInTime);
}
