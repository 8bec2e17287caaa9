import { sizeOf, type Convolution, type Pooling, type Shape, type Type } from '@x/graph';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { list, type Word } from '../planning/steps.ts';
import { denseView, reversed, swapped, type View } from '../planning/views.ts';
import type { Lowering, One, Planner, Three, Two } from './lowering.ts';
import { PRODUCTS_IN_A_CYCLE, sumOfParts } from './products.ts';

/** A window of `window` cells that goes from an input to an output of these shapes. */
interface Slide {
  input: Shape;
  output: Shape;
  window: Shape;
  strides: Shape;
  /** Before the first cell of each axis. */
  padding: Shape;
}

function slideOf(input: Shape, output: Shape, window: Shape, { strides, pad }: Pooling | Convolution): Slide {
  const total = (size: number, i: number): number => (output[i + 1]! - 1) * strides[i]! + size - input[i + 1]!;
  const padding = window.map((size, i) => (pad === 'same' ? Math.max(0, total(size, i)) >> 1 : 0));
  return { input, output, window, strides, padding };
}

/** The lanes, and the words that kernels/windows.h reads. */
function describe(
  p: Planner,
  { input, output, window, strides, padding }: Slide,
  depthwise: boolean,
): [number, Word[]] {
  const cells = sizeOf(output) * sizeOf(window);
  const lanes = p.schedule.lanesFor(depthwise ? cells / 4 : (cells * input.at(-1)!) / PRODUCTS_IN_A_CYCLE);
  const sides = window.map((size, i) => [input[i + 1]!, output[i + 1]!, size, strides[i]!, padding[i]!]);
  return [lanes, [lanes, input[0]!, input.at(-1)!, ...(sides.length === 2 ? [1, 1, 1, 1, 0] : []), ...sides.flat()]];
}

/** How many windows are gathered at a time. A wide filter is packed for each tile, which takes more rows to pay. */
function tileOf({ output }: Slide, lanes: number): Word[] {
  const places = sizeOf(output.slice(0, -1));
  return [output.at(-1)!, Math.min(output.at(-1)! > 128 ? 384 : 96, Math.ceil(places / lanes))];
}

/** Runs a kernel on two values. If it gives a part of the result for each lane, they are added up. */
function run(p: Planner, name: string, slide: Slide, inputs: Planned[], shape: Shape, ...rest: Word[]): Planned {
  const isDense = name.startsWith('conv');
  const [lanes, words] = describe(p, slide, !isDense);
  const hasParts = name.endsWith('FilterGrad');
  const result = denseView(hasParts ? [lanes, ...shape] : shape);
  const views = inputs.map((x) => p.schedule.dense(x));
  p.schedule.add({ words: [name, ...words, ...(isDense ? tileOf(slide, lanes) : []), ...views, result, ...rest] });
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
  if (!attrs.depthwise) return run(p, 'conv', slide, [x, filter], shape, ...list(bias ? [p.schedule.dense(bias)] : []));
  const y = run(p, 'depthwise', slide, [x, filter], shape);
  return bias ? (p.add(y, bias) as Planned) : y;
}

export const windows = {
  conv: convolve,
  convBias: convolve,
  convInputGrad(p, [dy, filter]: Two, attrs: Convolution, { shape }: Type) {
    if (!hasKernel(filter.shape, attrs)) return undefined;
    if (isPointwise(filter.shape, attrs))
      return p.reshape(p.matMul(asMatrix(p, dy), asMatrix(p, filter), false, true), shape) as Planned;
    const slide = slideOf(shape, dy.shape, windowOf(filter.shape), attrs);
    if (sizeOf(attrs.strides) > 1) {
      if (attrs.depthwise) return run(p, 'depthwiseInputGrad', slide, [dy, filter], shape);
      return run(p, 'convInputGrad', slide, [dy, p.transpose(asMatrix(p, filter)) as Planned], shape);
    }
    // With no stride it is itself a convolution, by the filter turned about, and that writes each element once.
    const padding = slide.window.map((size, i) => size - 1 - slide.padding[i]!);
    const back = { ...slide, input: dy.shape, output: shape, padding };
    const turned: View = reversed(p.schedule.view(filter), [...slide.window.keys()]);
    if (attrs.depthwise) return run(p, 'depthwise', back, [dy, inMemory('float32', turned)], shape);
    return run(p, 'conv', back, [dy, inMemory('float32', swapped(turned))], shape, 0);
  },
  convFilterGrad(p, [x, dy]: Two, attrs: Convolution, { shape }: Type) {
    if (!hasKernel(shape, attrs)) return undefined;
    if (isPointwise(shape, attrs)) return p.reshape(p.matMul(asMatrix(p, x), asMatrix(p, dy), true), shape) as Planned;
    const slide = slideOf(x.shape, dy.shape, windowOf(shape), attrs);
    return run(p, attrs.depthwise ? 'depthwiseFilterGrad' : 'convFilterGrad', slide, [x, dy], shape);
  },
  pool: (p, [x]: One, attrs: Pooling, { shape }: Type) =>
    run(p, `${attrs.kind}Pool`, slideOf(x.shape, shape, attrs.window, attrs), [x, x], shape),
  poolGrad: (p, [x, dy]: Two, attrs: Pooling) =>
    run(
      p,
      `${attrs.kind}PoolGrad`,
      slideOf(x.shape, dy.shape, attrs.window, attrs),
      [attrs.kind === 'max' ? x : dy, dy],
      x.shape,
    ),
} satisfies Record<string, Lowering>;
