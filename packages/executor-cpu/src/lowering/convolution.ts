// A convolution is lowered to a matrix product whose left factor is a strided view of the padded input. That matrix has
// a row for each output position, and a column for each cell and channel of the window. No window is ever copied.
import { sizeOf, type Convolution, type Shape, type Type } from '@x/graph';
import { isNarrow, narrowed, newView, reversed, swapped, transposed, type View } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { depthwise, depthwiseFilterGrad, depthwiseInputGrad } from './channelwise.ts';
import { isEmpty, type Lowering, type Planner, type Three, type Two } from './lowering.ts';
import { matrices, multiply, multiplyInParts, multiplyInto } from './products.ts';
import { padded, reachOf, slideOf, type Slide } from './slide.ts';
import { suitsWinograd, winograd, winogradFilterGrad } from './winograd.ts';

const filterCopies = new WeakMap<Planned, View>();

/** Views a filter with contiguous output channels. A filter in PyTorch's layout is transposed once for all its uses. */
function filterOf(p: Planner, filter: Planned): View {
  const view = p.schedule.view(filter);
  if (view.strides.at(-1) === 1 && !isNarrow(view)) return view;
  const order = channelsFirst(filter.shape);
  if (!filterCopies.has(filter)) filterCopies.set(filter, p.schedule.dense(p.transpose(filter, order) as Planned));
  return transposed(filterCopies.get(filter)!, inverseOf(order));
}

/** Orders a filter's axes as `[channels, ...window, outputs]`, which is one matrix transpose from PyTorch's layout. */
const channelsFirst = (filter: Shape): number[] => [filter.length - 2, ...[...filter.keys()].toSpliced(-2, 1)];
const inverseOf = (order: Shape): number[] => order.map((_, axis) => order.indexOf(axis));

/** A filter of 3 by 3 as `[channels, 9, outputs]`, with contiguous outputs. */
function asCells(p: Planner, filter: View): View {
  const cells = p.reshape(inMemory('float32', transposed(filter, channelsFirst(filter.shape))), [
    filter.shape[2]!,
    9,
    filter.shape[3]!,
  ]);
  return filter.strides[3] === 1 ? p.schedule.view(cells as Planned) : p.schedule.dense(cells as Planned);
}

/** Views every window of x as `[batch, ...places, ...window, channels]`, where places are the output positions. */
function windowsOf(x: View, places: Shape, window: Shape, strides: Shape): View {
  const space = x.strides.slice(1, -1);
  return {
    ...x,
    shape: [x.shape[0]!, ...places, ...window, x.shape.at(-1)!],
    strides: [x.strides[0]!, ...space.map((stride, axis) => stride * strides[axis]!), ...space, 1],
  };
}

function windowMatrix(p: Planner, x: Planned, slide: Slide): ReturnType<typeof matrices> {
  const { input, output, window, strides, padding } = slide;
  const margins = padding.map((before, i) => [before, Math.max(0, reachOf(slide, i) - before - input[i + 1]!)]);
  return matrices(windowsOf(padded(p, x, margins), output.slice(1, -1), window, strides), 0, window.length + 1);
}

/** Reads a view as one matrix, whose columns are the last axis and whose rows are all the other axes. */
const asMatrix = (view: View): ReturnType<typeof matrices> => matrices(view, 0, view.shape.length - 1);

function convolve(p: Planner, [x, filter, bias]: Two | Three, attrs: Convolution, type: Type): Planned | undefined {
  if (bias && (attrs.depthwise || isEmpty(x) || bias.shape.join() !== String(type.shape.at(-1)))) return undefined;
  if (isEmpty(x)) return p.fill(type.shape, 0) as Planned;
  const slide = slideOf(x.shape, type.shape, filter.shape.slice(0, -2), attrs);
  if (attrs.depthwise) return depthwise(p, x, filter, slide);
  if (suitsWinograd(p, slide)) return winograd(p, x, asCells(p, filterOf(p, filter)), slide, bias);
  return multiply(p, windowMatrix(p, x, slide), asMatrix(filterOf(p, filter)), type, bias);
}

/** A phase is every `stride`-th input cell along one axis, from `first` on. The same filter cells touch all of them. */
interface Phase {
  first: number;
  cells: number;
  /** Taps are the filter cells that touch this phase. `taps` counts them, and `lastTap` is the index of the last. */
  taps: number;
  lastTap: number;
  /** This is the first output position whose window covers the cell `first`. It may be negative, so dy gets padding. */
  firstPlace: number;
}

function phasesOf({ input, window, strides, padding }: Slide, axis: number): Phase[] {
  const [size, stride] = [input[axis + 1]!, strides[axis]!];
  return Array.from({ length: Math.min(size, stride) }, (_, first) => {
    const firstTap = (first + padding[axis]!) % stride;
    const taps = Math.max(0, Math.ceil((window[axis]! - firstTap) / stride));
    const lastTap = firstTap + (taps - 1) * stride;
    const firstPlace = (first + padding[axis]! - lastTap) / stride;
    return { first, cells: Math.ceil((size - first) / stride), taps, lastTap, firstPlace };
  });
}

/**
 * Computes dx as one convolution of dy for each combination of phases, with stride 1 and those phases' taps flipped.
 */
function inputGradient(p: Planner, dy: Planned, filter: Planned, slide: Slide): Planned {
  const { input, output, strides } = slide;
  const back = { ...slide, input: output, output: input, padding: slide.padding.map((cells) => 2 - cells) };
  if (suitsWinograd(p, back)) return winograd(p, dy, asCells(p, reversed(swapped(filterOf(p, filter)), [0, 1])), back);
  const phases = strides.map((_, axis) => phasesOf(slide, axis));
  const margins = phases.map((all, axis) => {
    const met = all.filter(({ taps }) => taps > 0);
    const ends = met.map(({ firstPlace, cells, taps }) => firstPlace + cells + taps - 1 - output[axis + 1]!);
    return [Math.max(0, ...met.map(({ firstPlace }) => -firstPlace)), Math.max(0, ...ends)];
  });
  const [gradient, weights] = [padded(p, dy, margins), swapped(filterOf(p, filter))];
  const dx = newView({ dtype: 'float32', shape: input });
  const combinations = phases.reduce<Phase[][]>(
    (outer, all) => outer.flatMap((rest) => all.map((one) => [...rest, one])),
    [[]],
  );
  for (const chosen of combinations) {
    const [cells, taps] = [chosen.map((phase) => phase.cells), chosen.map((phase) => phase.taps)];
    const c = chosen.reduce((view, { first }, i) => narrowed(view, i + 1, first, cells[i]!, strides[i]), dx);
    if (sizeOf(taps) === 0) {
      p.schedule.write(p.fill(c.shape, 0) as Planned, c);
      continue;
    }
    const start = chosen.reduce(
      (view, { firstPlace }, i) => narrowed(view, i + 1, margins[i]![0]! + firstPlace, 1),
      gradient,
    );
    const a = windowsOf(
      start,
      cells,
      taps,
      strides.map(() => 1),
    );
    const b = chosen.reduce((view, { lastTap }, i) => narrowed(view, i, lastTap, taps[i]!, -strides[i]!), weights);
    multiplyInto(p, matrices(a, 0, chosen.length + 1), asMatrix(b), asMatrix(c));
  }
  return inMemory('float32', dx);
}

/** The gradient has the shape `[channels, cells of the window, outputs]`. */
function filterGradient(p: Planner, x: Planned, dy: Planned, slide: Slide): Planned {
  const { rows, columns, ...rest } = windowMatrix(p, x, slide);
  const shape = [x.shape.at(-1)!, sizeOf(slide.window), dy.shape.at(-1)!];
  return multiplyInParts(p, { ...rest, rows: columns, columns: rows }, asMatrix(p.schedule.dense(dy)), shape, (c) =>
    matrices(transposed(c, [1, 0, 2]), 0, 2),
  );
}

export const convolutions = {
  conv: convolve,
  convBias: convolve,
  convInputGrad(p, [dy, filter]: Two, attrs: Convolution, { shape }: Type) {
    if (isEmpty(dy)) return p.fill(shape, 0) as Planned;
    const slide = slideOf(shape, dy.shape, filter.shape.slice(0, -2), attrs);
    return (attrs.depthwise ? depthwiseInputGrad : inputGradient)(p, dy, filter, slide);
  },
  convFilterGrad(p, [x, dy]: Two, attrs: Convolution, type: Type) {
    if (isEmpty(x)) return p.fill(type.shape, 0) as Planned;
    const slide = slideOf(x.shape, dy.shape, type.shape.slice(0, -2), attrs);
    if (attrs.depthwise) return p.reshape(depthwiseFilterGrad(p, x, dy, slide), type.shape) as Planned;
    const order = channelsFirst(type.shape);
    const gradient = (suitsWinograd(p, slide) ? winogradFilterGrad : filterGradient)(p, x, dy, slide);
    return p.transpose(
      p.reshape(
        gradient,
        order.map((axis) => type.shape[axis]!),
      ),
      inverseOf(order),
    ) as Planned;
  },
} satisfies Record<string, Lowering>;
