import { sizeOf, type Shape, type Type } from '@x/graph';
import { loopStep } from './loop-step.ts';
import { Loop, type LoopOp, type Term } from './loop.ts';
import { Recomputer } from './recompute.ts';
import { buffersOf, lanesFor, list, type Step } from './steps.ts';
import { axesOf, broadcasted, Buffer, denseView, isDense, type View } from './views.ts';

/** A value while its graph is planned: in memory, or so far only inside a loop. */
export interface Planned extends Type {
  readonly source: View | Term;
}

export const inMemory = (dtype: Type['dtype'], view: View): Planned => ({ dtype, shape: view.shape, source: view });
export const termOf = ({ source }: Planned): Term | undefined => ('op' in source ? source : undefined);

/**
 * Puts steps in order, and fuses elementwise ops and reductions into loops. A loop stays open, and goes on taking ops,
 * until something outside it needs one of its values. Open loops read only what is in order already, so they can merge.
 */
export class Schedule {
  readonly threads: number;
  readonly #entries: (Step | Loop)[] = [];
  readonly #writers = new Map<Buffer, LoopOp[]>();
  readonly #recomputer = new Recomputer();

  constructor(threads: number) {
    this.threads = threads;
  }

  lanesFor(cycles: number): number {
    return lanesFor(cycles, this.threads);
  }

  add(step: Step): void {
    for (const buffer of buffersOf(step)) this.complete(buffer);
    this.#entries.push(step);
  }

  /** Puts the loops that write a buffer in order. */
  complete(buffer: Buffer): void {
    for (const { loop } of this.#writers.get(buffer) ?? []) {
      if (!loop.isClosed) this.#entries.push(loop);
      loop.isClosed = true;
    }
  }

  /** The steps since the last call. Their loops can take no more ops. */
  takeSteps(): Step[] {
    return this.#entries.splice(0).map((entry) => (entry instanceof Loop ? loopStep(entry, this.threads) : entry));
  }

  view({ source, shape }: Planned): View {
    if (!('op' in source)) return source;
    source.home ??= this.#writtenBy(source.op, new Buffer(sizeOf(shape)));
    return denseView(shape, source.home);
  }

  /** A view with no gaps, which may take a copy. */
  dense(x: Planned): View {
    const view = this.view(x);
    if (isDense(view)) return denseView(view.shape, view.buffer, view.offset);
    return this.#transposed(view) ?? this.view({ ...x, source: this.#load(new Loop(sizeOf(x.shape)), view, false) });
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

  /** Reduces each run of `columns` elements. */
  reduceRows(name: 'rowSum' | 'rowMax', x: Planned, columns: number, type: Type): Planned {
    const term = this.#joinable(x, { columns, unit: columns });
    return { ...type, source: term.op.loop.add(name, [term], 1, true).outputs[0]! };
  }

  /** Each row's loss, and the gradient. */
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

  /** The value whose rows a step has left in `sums`. */
  sparseRows(sums: View, type: Type): Planned {
    const columns = sizeOf(type.shape.slice(1));
    const loop = Object.assign(new Loop(sizeOf(type.shape)), { columns, unit: columns });
    return { ...type, source: loop.add('sparse', [], 1, false, sums).outputs[0]! };
  }

  /** Adds up all runs of as many elements as the result has. */
  sumColumns(x: Planned, { dtype, shape }: Type): Planned {
    const term = this.#joinable(x, { columns: undefined, unit: sizeOf(shape) });
    const view = denseView(shape);
    this.#writtenBy(term.op.loop.add('columnSum', [term], 0, false, view), view.buffer);
    return inMemory(dtype, view);
  }

  /** A value as a term of a loop with such rows: of its own loop, open or not, if that can be. */
  #joinable(x: Planned, rows: Pick<Loop, 'columns' | 'unit'>): Term {
    const term = termOf(x);
    if (term && !term.isPerRow && term.op.loop.adopt(rows)) return term;
    const view = this.#readable(x);
    return this.#load(Object.assign(new Loop(sizeOf(view.shape)), rows), view, false);
  }

  #readable(x: Planned): View {
    const view = this.view(x);
    return this.#transposed(view) ?? view;
  }

  #load(loop: Loop, view: View, isPerRow: boolean, shape = view.shape): Term {
    this.complete(view.buffer);
    return loop.add('load', [], 1, isPerRow, broadcasted(view, shape)).outputs[0]!;
  }

  /** A dense copy of a view whose neighbours in memory lie along another axis than its last. A loop would be slow. */
  #transposed(view: View): View | undefined {
    const axes = axesOf(view);
    const at = axes.findIndex(([size, stride]) => stride === 1 && size >= 4);
    const [rows, stride] = axes.at(-1) ?? [1, 1];
    if (at < 0 || rows < 4 || stride < 2) return undefined;
    const result = denseView(view.shape);
    const { strides } = denseView(
      axes.map(([size]) => size),
      result.buffer,
    );
    const batch = [...axes.keys()].slice(0, -1).filter((axis) => axis !== at);
    const [count, columns] = [sizeOf(batch.map((axis) => axes[axis]![0])), axes[at]![0]];
    this.add({
      words: [
        ...['transpose', this.lanesFor(result.buffer.size), count, rows, columns],
        ...[view, stride, 0, ...list(batch.map((axis) => axes[axis]!))],
        ...[result, strides[at]!, 0, ...list(batch.map((axis) => [axes[axis]![0], strides[axis]!]))],
      ],
    });
    return result;
  }

  #writtenBy(op: LoopOp, buffer: Buffer): Buffer {
    if (!this.#writers.has(buffer)) this.#writers.set(buffer, []);
    this.#writers.get(buffer)!.push(op);
    return buffer;
  }
}

/** Whether a term has one element for each row of its loop, and broadcasts along those very rows. */
function spreadsOverRows({ isPerRow, op }: Term, from: Shape, to: Shape): boolean {
  const axes = axesOf(broadcasted(denseView(from), to));
  return isPerRow && op.loop.size === sizeOf(to) && axes.at(-1)!.join() === `${op.loop.columns},0`;
}
