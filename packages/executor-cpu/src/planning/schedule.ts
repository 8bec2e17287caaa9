import { sizeOf, type Shape, type Type } from '@x/graph';
import type { Fields, Opcode } from '../instructions/types.ts';
import { axesOf, broadcasted, denseView, isDense, isNarrow, newView, type Buffer, type View } from '../memory/views.ts';
import { loopStep } from './loop-step.ts';
import { Loop, type LoopOp, type Term } from './loop.ts';
import { Recomputer } from './recompute.ts';
import { stepOf, threadsFor, type Needs, type Step } from './steps.ts';

/** A planned value is either a view of memory, or a term inside a fused loop. */
export interface Planned extends Type {
  readonly source: View | Term;
}

export const inMemory = (dtype: Type['dtype'], view: View): Planned => ({ dtype, shape: view.shape, source: view });
export const termOf = ({ source }: Planned): Term | undefined => ('op' in source ? source : undefined);

/**
 * Orders the steps, and fuses elementwise ops and reductions into loops. A loop stays open for more ops until something
 * outside it needs one of its values. An open loop reads only buffers whose writers are already scheduled, so open
 * loops can merge safely.
 */
export class Schedule {
  readonly threads: number;
  readonly #entries: (Step | Loop)[] = [];
  /** The ops of loops that write each buffer. */
  readonly #writers = new Map<Buffer, LoopOp[]>();
  readonly #recomputer = new Recomputer();

  constructor(threads: number) {
    this.threads = threads;
  }

  threadsFor(cycles: number): number {
    return threadsFor(cycles, this.threads);
  }

  add<Name extends Opcode>(opcode: Name, fields: Fields<Name>, needs?: Needs): void {
    const step = stepOf(opcode, fields, needs);
    for (const buffer of step.buffers) this.complete(buffer);
    this.#entries.push(step);
  }

  /** Closes the loops that write a buffer and appends them to the schedule, so that later steps can read the buffer. */
  complete(buffer: Buffer): void {
    for (const { loop } of this.#writers.get(buffer) ?? []) {
      if (!loop.isClosed) this.#entries.push(loop);
      loop.isClosed = true;
    }
  }

  /** Removes and returns the steps scheduled so far. Their loops can take no more ops. */
  takeSteps(): Step[] {
    return this.#entries.splice(0).map((entry) => (entry instanceof Loop ? loopStep(entry, this.threads) : entry));
  }

  /** Returns a view of a value in memory. A term first gets a buffer, which its loop will write. */
  view({ source, dtype, shape }: Planned): View {
    if (!('op' in source)) return source;
    source.buffer ??= this.#writtenBy(source.op, newView({ dtype, shape }).buffer);
    return denseView(shape, source.buffer);
  }

  /** Returns a dense view with 32-bit elements, and copies the value if necessary. */
  dense(x: Planned): View {
    const view = this.view(x);
    if (isDense(view) && !isNarrow(view)) return denseView(view.shape, view.buffer, view.offset);
    return (
      this.#transposed(x.dtype, view) ?? this.view({ ...x, source: this.#load(new Loop(sizeOf(x.shape)), view, false) })
    );
  }

  /** Copies a value into a view of the same size. */
  write(x: Planned, view: View): void {
    const term = this.#joinable(x, { columns: undefined, unit: 1 });
    this.#writtenBy(term.op.loop.add('store', [term], 0, false, view), view.buffer);
  }

  /** Applies an elementwise op, whose inputs broadcast to the outputs' shape. */
  map(name: string, inputs: readonly Planned[], outputs: readonly Type[]): Planned[] {
    const { shape } = outputs[0]!;
    const size = sizeOf(shape);
    const openTerm = (x: Planned): Term | undefined => (termOf(x)?.op.loop.isClosed ? undefined : termOf(x));
    const isSpread = (x: Planned): boolean => sizeOf(x.shape) < size;
    const fits = (x: Planned): boolean => !isSpread(x) || spreadsOverRows(openTerm(x)!, x.shape, shape);
    const again = inputs.filter(
      (x) => termOf(x)?.op.loop.isClosed && !isSpread(x) && this.#recomputer.pays(termOf(x)!),
    );
    for (const x of inputs) if (!again.includes(x) && !(openTerm(x) && fits(x))) this.complete(this.view(x).buffer);

    const open = inputs.filter(openTerm).map((x) => termOf(x)!.op.loop);
    const loop = open.reduce(
      (largest, other) => (other.size > largest.size ? other : largest),
      open[0] ?? new Loop(size),
    );
    const isPerRow = loop.size > size;
    const terms = inputs.map((x) => {
      if (again.includes(x) && !isPerRow) return this.#recomputer.repeat(termOf(x)!, loop);
      const term = openTerm(x);
      if (!term || (term.isPerRow && !isSpread(x)) !== isPerRow || !loop.absorb(term.op.loop)) return undefined;
      return isSpread(x) ? loop.add('spread', [term], 1, false).outputs[0]! : term;
    });
    const all = inputs.map((x, index) => terms[index] ?? this.#load(loop, this.#readable(x), isPerRow, shape));
    return loop
      .add(name, all, outputs.length, isPerRow)
      .outputs.map((source, index) => ({ ...outputs[index]!, source }));
  }

  /** Reduces each row of `columns` elements to one element. */
  reduceRows(name: 'rowSum' | 'rowMax', x: Planned, columns: number, type: Type): Planned {
    const term = this.#joinable(x, { columns, unit: columns });
    return { ...type, source: term.op.loop.add(name, [term], 1, true).outputs[0]! };
  }

  /** Adds a cross-entropy to a loop. Returns each row's loss, and the gradient for the logits. */
  crossEntropy(logits: Planned, labels: Planned, types: readonly Type[]): Planned[] {
    const [view, columns] = [this.dense(labels), logits.shape[1]!];
    this.complete(view.buffer);
    const term = this.#joinable(termOf(logits)?.op.loop.isClosed ? inMemory(logits.dtype, this.view(logits)) : logits, {
      columns,
      unit: columns,
    });
    const { loop } = term.op;
    const op = loop.add('crossEntropy', [term, this.#load(loop, view, true)], 1, true);
    op.outputs.push({ op, isPerRow: false });
    return op.outputs.map((source, index) => ({ ...types[index]!, source }));
  }

  /** Expands the output of `SparseSums` inside a loop, so that the rows of zeros need not be stored. */
  sparseRows(sums: View, type: Type): Planned {
    const columns = sizeOf(type.shape.slice(1));
    const loop = Object.assign(new Loop(sizeOf(type.shape)), { columns, unit: columns });
    return { ...type, source: loop.add('sparse', [], 1, false, sums).outputs[0]! };
  }

  /** Sums the columns of x, which is read as a matrix with one column for each element of the result. */
  sumColumns(x: Planned, { dtype, shape }: Type): Planned {
    const term = this.#joinable(x, { columns: undefined, unit: sizeOf(shape) });
    const view = newView({ dtype, shape });
    this.#writtenBy(term.op.loop.add('columnSum', [term], 0, false, view), view.buffer);
    return inMemory(dtype, view);
  }

  /**
   * Returns x as a term of a loop with these rows. The loop of x is used if it fits, even if closed, or else a new one.
   */
  #joinable(x: Planned, rows: Pick<Loop, 'columns' | 'unit'>): Term {
    const term = termOf(x);
    if (term && !term.isPerRow && term.op.loop.adopt(rows)) return term;
    const view = this.#readable(x);
    return this.#load(Object.assign(new Loop(sizeOf(view.shape)), rows), view, false);
  }

  /** A view of a value that a loop can read quickly. */
  #readable(x: Planned): View {
    const view = this.view(x);
    return this.#transposed(x.dtype, view) ?? view;
  }

  #load(loop: Loop, view: View, isPerRow: boolean, shape = view.shape): Term {
    this.complete(view.buffer);
    return loop.add('load', [], 1, isPerRow, broadcasted(view, shape)).outputs[0]!;
  }

  /** Returns a dense copy of a view whose contiguous axis is not the last, since a loop would read that view slowly. */
  #transposed(dtype: Type['dtype'], view: View): View | undefined {
    const axes = axesOf(view);
    const at = axes.findIndex(({ size, stride }) => stride === 1 && size >= 4);
    const last = axes.at(-1);
    if (at < 0 || last!.size < 4 || last!.stride < 2 || isNarrow(view)) return undefined;
    const result = newView({ dtype, shape: view.shape });
    const sizes = axes.map(({ size }) => size);
    const { strides } = denseView(sizes, result.buffer);
    const batch = [...axes.keys()].slice(0, -1).filter((axis) => axis !== at);
    this.add('Transpose', {
      threads: this.threadsFor(result.buffer.size),
      count: sizeOf(batch.map((axis) => sizes[axis]!)),
      rows: last!.size,
      columns: sizes[at]!,
      from: { start: view, stride: last!.stride, batch: batch.map((axis) => axes[axis]!) },
      to: {
        start: result,
        stride: strides[at]!,
        batch: batch.map((axis) => ({ size: sizes[axis]!, stride: strides[axis]! })),
      },
    });
    return result;
  }

  #writtenBy(op: LoopOp, buffer: Buffer): Buffer {
    if (!this.#writers.has(buffer)) this.#writers.set(buffer, []);
    this.#writers.get(buffer)!.push(op);
    return buffer;
  }
}

/** Tells whether a term has one element for each row of its loop, and the broadcast repeats it along that row. */
function spreadsOverRows({ isPerRow, op }: Term, from: Shape, to: Shape): boolean {
  const last = axesOf(broadcasted(newView({ dtype: 'float32', shape: from }), to)).at(-1)!;
  return isPerRow && op.loop.size === sizeOf(to) && last.size === op.loop.columns && last.stride === 0;
}
