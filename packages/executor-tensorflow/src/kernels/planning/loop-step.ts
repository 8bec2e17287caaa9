import { sizeOf } from '@x/graph';
import { commonMultiple, type Loop, type LoopOp, type Term } from './loop.ts';
import { simplified } from './simplify-loop.ts';
import { lanesFor, list, type Step, type Word } from './steps.ts';
import { axesOf, denseView, isDense, isWholeBuffer, type Axis, type View } from './views.ts';

/** So many elements to a block keep a dozen blocks in the nearest cache. */
const BLOCK = 512;
const MAX_PERIOD = 2048;
const ELEMENTS_IN_A_CYCLE = 8;

/** After so many elements a view repeats itself. */
function periodOf(view: View): number {
  const axes = axesOf(view);
  return sizeOf(axes.slice(axes[0]?.[1] === 0 ? 1 : 0).map(([size]) => size));
}

/** A multiple of the loop's unit and, where they are short, of the periods of what it loads. */
function blockOf({ unit, size }: Loop, ops: LoopOp[]): number {
  for (const { name, view, outputs } of ops) {
    const common = name === 'load' && !outputs[0]!.isPerRow && !isDense(view!) && commonMultiple(unit, periodOf(view!));
    if (common && common <= MAX_PERIOD && common < size) unit = common;
  }
  const aligned = commonMultiple(unit, 16) <= BLOCK ? commonMultiple(unit, 16) : unit;
  return Math.min(size, aligned * Math.max(1, Math.round(BLOCK / aligned)));
}

/** The step that runs a loop. kernels/loop.h reads it. */
export function loopStep(loop: Loop, threads: number): Step {
  const ops = simplified(loop);
  const block = blockOf(loop, ops);
  const isLoaded = ({ op, home }: Term): boolean => op.name === 'load' && !home;
  const isStream = (term: Term): boolean => Boolean(term.home) || (isLoaded(term) && isDense(term.op.view!));
  const isInvariant = (term: Term): boolean =>
    isLoaded(term) && !isStream(term) && (term.isPerRow ? 1 : block) % periodOf(term.op.view!) === 0;

  const terms = ops.flatMap(({ outputs }) => outputs);
  const streams = terms.filter(isStream);
  const operands = new Map(streams.map((term, index) => [term, index]));
  let next = streams.length;
  for (const term of terms) if (isInvariant(term)) operands.set(term, next++);
  const lastReaders = new Map(ops.flatMap((op) => op.inputs.map((input) => [input, op])));

  const free: number[] = [];
  const invariant: Word[][] = [];
  const repeated: Word[][] = [];
  const sums: Word[][] = [];
  for (const op of ops) {
    const { name, inputs, outputs, view } = op;
    if (name === 'load' && isLoaded(outputs[0]!) && isStream(outputs[0]!)) continue;
    const spent = [...new Set(inputs)].filter(
      (term) => lastReaders.get(term) === op && !isStream(term) && !isInvariant(term),
    );
    const release = (): number => free.push(...spent.splice(0).map((term) => operands.get(term)!));
    // An elementwise op may write where it reads.
    if (name.includes(':')) release();
    for (const term of outputs) if (!operands.has(term)) operands.set(term, free.pop() ?? next++);
    const places = [...inputs, ...outputs].map((term) => operands.get(term)!);
    release();
    if (name === 'columnSum') {
      sums.push([next, sizeOf(view!.shape), view!]);
      repeated.push(['add:float', 0, ...list([next, places[0]!, next++]), 0, 0]);
      continue;
    }
    const isPerRow = [...inputs, ...outputs].some((term) => term.isPerRow);
    const axes: Axis[] = view ? axesOf(view) : [];
    while (view && axes.length < 2) axes.unshift([1, 0]);
    const words = [name, Number(isPerRow), ...list(places), ...list(view ? [view] : []), ...list(axes)];
    (outputs[0] && isInvariant(outputs[0]) ? invariant : repeated).push(words);
  }

  const cycles = (loop.size * (repeated.length + streams.length)) / ELEMENTS_IN_A_CYCLE;
  const lanes = Math.min(lanesFor(cycles, threads), Math.ceil(loop.size / block));
  const addressOf = ({ home, op }: Term): View => (home ? denseView([home.size], home) : op.view!);
  return {
    words: [
      ...['loop', lanes, loop.size, block, loop.columns ?? 1, next - streams.length],
      ...list(streams.map((term) => [addressOf(term), Number(term.isPerRow)])),
      ...[invariant, repeated, sums].flatMap(list),
    ],
    mayOverwrite(written, read) {
      const result = streams.find(({ home }) => home === written);
      const uses = ops.filter(({ view }) => view?.buffer === read);
      const isReadInTime = (use: LoopOp): boolean =>
        use.name === 'load' &&
        use.outputs[0]!.isPerRow === result!.isPerRow &&
        isWholeBuffer(use.view!) &&
        ops.indexOf(lastReaders.get(use.outputs[0]!) ?? use) <= ops.indexOf(result!.op);
      return result !== undefined && read.size === written.size && uses.length > 0 && uses.every(isReadInTime);
    },
  };
}
