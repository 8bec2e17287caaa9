import { sizeOf, type Convolution, type Pooling, type Shape, type Type } from '@x/graph';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { list } from '../planning/steps.ts';
import { denseView, reversed, swapped } from '../planning/views.ts';
import type { Lowering, One, Planner, Three, Two } from './lowering.ts';
import { PRODUCTS_IN_A_CYCLE, sumOfParts } from './products.ts';

/** From so many outputs on, gathering the windows costs little beside multiplying them. */
const OUTPUTS_TO_GATHER = 64;
/** A larger filter would not stay in the cache from one line to the next. */
const MAX_DIRECT_FILTER = 2 ** 16;

/** A window that goes from an input to an output of these shapes. */
interface Slide {
  input: Shape;
  output: Shape;
  window: Shape;
  strides: Shape;
  /** Before the first cell of each axis. */
  padding: Shape;
  /** How far apart the input's cells are put. */
  spacing?: Shape;
}

function slideOf(input: Shape, output: Shape, window: Shape, { strides, pad }: Pooling | Convolution): Slide {
  const total = (size: number, i: number): number => (output[i + 1]! - 1) * strides[i]! + size - input[i + 1]!;
  const padding = window.map((size, i) => (pad === 'same' ? Math.max(0, total(size, i)) >> 1 : 0));
  return { input, output, window, strides, padding };
}

/** Runs a kernel on two values. If it gives a part of the result for each lane, they are added up. */
function run(p: Planner, kind: string, slide: Slide, inputs: Two, shape: Shape, bias?: Planned): Planned {
  const { input, output, window, strides, padding, spacing } = slide;
  const channels = input.at(-1)!;
  const outputs = output.at(-1)!;
  const isConv = kind.startsWith('conv');
  const cells = sizeOf(output) * sizeOf(window);
  const lanes = p.schedule.lanesFor(isConv ? (cells * channels) / PRODUCTS_IN_A_CYCLE : cells / 4);
  const isDirect = outputs < OUTPUTS_TO_GATHER && sizeOf(window) * channels * outputs <= MAX_DIRECT_FILTER;
  const name = isDirect && isConv && kind !== 'convInputGrad' ? kind.replace('conv', 'directConv') : kind;

  const hasParts = kind.endsWith('FilterGrad');
  const result = denseView(hasParts ? [lanes, ...shape] : shape);
  const sides = window.map((size, i) => [
    input[i + 1]!,
    output[i + 1]!,
    size,
    strides[i]!,
    padding[i]!,
    spacing?.[i] ?? 1,
  ]);
  const views = [...inputs.map((x) => p.schedule.dense(x)), result];
  p.schedule.add({
    words: [
      ...[name, lanes, input[0]!, channels, ...(sides.length === 2 ? [1, 1, 1, 1, 0, 1] : []), ...sides.flat()],
      ...(isConv ? [outputs, ...views, ...list(bias ? [p.schedule.dense(bias)] : [])] : views),
    ],
  });
  return hasParts ? sumOfParts(p, result) : inMemory('float32', result);
}

const windowOf = (filter: Shape): Shape => filter.slice(0, -2);
const isPointwise = (filter: Shape, { depthwise, strides }: Convolution): boolean =>
  !depthwise && sizeOf([...windowOf(filter), ...strides]) === 1;
const hasKernel = (filter: Shape, { depthwise }: Convolution): boolean => !depthwise || filter.at(-1) === 1;
const asMatrix = (p: Planner, x: Planned): Type => p.reshape(x, [sizeOf(x.shape.slice(0, -1)), x.shape.at(-1)!]);

function convolve(
  p: Planner,
  [x, filter, bias]: Two | Three,
  attrs: Convolution,
  { shape }: Type,
): Planned | undefined {
  if (!hasKernel(filter.shape, attrs) || (bias && bias.shape.join() !== String(shape.at(-1)))) return undefined;
  if (isPointwise(filter.shape, attrs)) {
    const factors = [asMatrix(p, x), asMatrix(p, filter)] as const;
    return p.reshape(bias ? p.op('linear', [...factors, bias]) : p.matMul(...factors), shape) as Planned;
  }
  const slide = slideOf(x.shape, shape, windowOf(filter.shape), attrs);
  if (!attrs.depthwise) return run(p, 'conv', slide, [x, filter], shape, bias);
  const y = run(p, 'depthwise', slide, [x, filter], shape);
  return bias ? (p.add(y, bias) as Planned) : y;
}

/** Divides by how many cells of each window lie inside the input. */
function averaged(p: Planner, sums: Planned, { input, output, window, strides, padding }: Slide): Planned {
  const inside = (axis: number, place: number): number => {
    const corner = place * strides[axis]! - padding[axis]!;
    return Math.min(corner + window[axis]!, input[axis + 1]!) - Math.max(corner, 0);
  };
  const counts = window.reduce(
    (outer, _, axis) =>
      outer.flatMap((count) => Array.from({ length: output[axis + 1]! }, (_, i) => count * inside(axis, i))),
    [1],
  );
  const isEven = counts.every((count) => count === counts[0]);
  return p.div(sums, isEven ? counts[0]! : p.constant(counts, [...output.slice(1, -1), 1])) as Planned;
}

export const windows = {
  conv: convolve,
  convBias: convolve,
  convInputGrad(p, [dy, filter]: Two, attrs: Convolution, { shape }: Type) {
    if (!hasKernel(filter.shape, attrs)) return undefined;
    if (isPointwise(filter.shape, attrs))
      return p.reshape(p.matMul(asMatrix(p, dy), asMatrix(p, filter), false, true), shape) as Planned;
    const slide = slideOf(shape, dy.shape, windowOf(filter.shape), attrs);
    const { window, strides } = slide;
    if (sizeOf(strides) > 1 && !attrs.depthwise)
      return run(p, 'convInputGrad', slide, [dy, p.transpose(asMatrix(p, filter)) as Planned], shape);
    // It is itself a convolution, of the gradient spaced out by the strides and the filter turned about.
    const padding = window.map((size, i) => size - 1 - slide.padding[i]!);
    const back = { input: dy.shape, output: shape, window, padding, spacing: strides, strides: window.map(() => 1) };
    const turned = reversed(p.schedule.view(filter), [...window.keys()]);
    const [kind, view] = attrs.depthwise ? ['depthwise', turned] : ['conv', swapped(turned)];
    return run(p, kind, back, [dy, inMemory('float32', view)], shape);
  },
  convFilterGrad(p, [x, dy]: Two, attrs: Convolution, { shape }: Type) {
    if (!hasKernel(shape, attrs)) return undefined;
    if (isPointwise(shape, attrs)) return p.reshape(p.matMul(asMatrix(p, x), asMatrix(p, dy), true), shape) as Planned;
    const slide = slideOf(x.shape, dy.shape, windowOf(shape), attrs);
    return run(p, attrs.depthwise ? 'depthwiseFilterGrad' : 'convFilterGrad', slide, [x, dy], shape);
  },
  pool(p, [x]: One, attrs: Pooling, { shape }: Type) {
    const slide = slideOf(x.shape, shape, attrs.window, attrs);
    if (attrs.kind === 'max') return run(p, 'maxPool', slide, [x, x], shape);
    return averaged(p, run(p, 'sumPool', slide, [x, x], shape), slide);
  },
  poolGrad(p, [x, dy]: Two, attrs: Pooling) {
    const slide = slideOf(x.shape, dy.shape, attrs.window, attrs);
    if (attrs.kind === 'max') return run(p, 'maxPoolGrad', slide, [x, dy], x.shape);
    const shares = averaged(p, dy, slide);
    return run(p, 'sumPoolGrad', slide, [shares, shares], x.shape);
  },
} satisfies Record<string, Lowering>;
