// A convolution is a matrix product whose left factor is a view of the padded input, with a row for each place of the
// window and a column for each of its cells and channels. No window is ever copied.
import { sizeOf, type Convolution, type Shape, type Type } from '@x/graph';
import { narrowed, newView, swapped, type View } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { depthwise, depthwiseFilterGrad, depthwiseInputGrad } from './channelwise.ts';
import { isEmpty, type Lowering, type Planner, type Three, type Two } from './lowering.ts';
import { matrices, multiply, multiplyInto } from './products.ts';
import { reachOf, slideOf, type Slide } from './slide.ts';

/** A convolution and its filter's gradient read the same padded copy. */
const paddedCopies = new WeakMap<Planned, Map<string, View>>();

function padded(p: Planner, x: Planned, margins: Shape[]): View {
  const copies = paddedCopies.get(x) ?? paddedCopies.set(x, new Map()).get(x)!;
  const key = margins.join();
  if (!copies.has(key)) {
    const paddings = [[0, 0], ...margins, [0, 0]];
    const isPadded = margins.flat().some((cells) => cells > 0);
    copies.set(key, p.schedule.dense(isPadded ? (p.op('pad', [x, 0], { paddings }) as Planned) : x));
  }
  return copies.get(key)!;
}

/** The view `[batch, ...places, ...window, channels]`. */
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

/** All axes but the last are the rows. */
const asMatrix = (view: View): ReturnType<typeof matrices> => matrices(view, 0, view.shape.length - 1);

function convolve(p: Planner, [x, filter, bias]: Two | Three, attrs: Convolution, type: Type): Planned | undefined {
  if (bias && (attrs.depthwise || isEmpty(x) || bias.shape.join() !== String(type.shape.at(-1)))) return undefined;
  if (isEmpty(x)) return p.fill(type.shape, 0) as Planned;
  const slide = slideOf(x.shape, type.shape, filter.shape.slice(0, -2), attrs);
  if (attrs.depthwise) return depthwise(p, x, filter, slide);
  return multiply(p, windowMatrix(p, x, slide), asMatrix(p.schedule.dense(filter)), type, bias);
}

/** Along one axis: every `stride`-th cell of the input, from `first` on. They are met by the same cells of the filter. */
interface Phase {
  first: number;
  cells: number;
  /** How many cells of the filter meet them, and the last of those. */
  taps: number;
  lastTap: number;
  /** The first place of the output whose window covers the first cell. It is negative if that lies in the padding. */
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

/** Each combination of phases is a convolution of dy, with a stride of 1, by some cells of the filter turned about. */
function inputGradient(p: Planner, dy: Planned, filter: Planned, slide: Slide): Planned {
  const { input, output, strides } = slide;
  const phases = strides.map((_, axis) => phasesOf(slide, axis));
  const margins = phases.map((all, axis) => {
    const met = all.filter(({ taps }) => taps > 0);
    const ends = met.map(({ firstPlace, cells, taps }) => firstPlace + cells + taps - 1 - output[axis + 1]!);
    return [Math.max(0, ...met.map(({ firstPlace }) => -firstPlace)), Math.max(0, ...ends)];
  });
  const [gradient, weights] = [padded(p, dy, margins), swapped(p.schedule.dense(filter))];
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
    const { rows, columns, ...rest } = windowMatrix(p, x, slide);
    return multiply(p, { ...rest, rows: columns, columns: rows }, asMatrix(p.schedule.dense(dy)), type);
  },
} satisfies Record<string, Lowering>;
