import { sizeOf, type Convolution, type Shape, type Value } from '@x/graph';
import {
  largestDivisor,
  type Emit,
  type Lowering,
  type Settings,
  type Tensor,
  type Three,
  type Two,
  type Typed,
} from './lowering.ts';
import {
  after,
  asMatrix,
  cellsOf,
  channelsFirst,
  channelsLast,
  fold,
  patchesOf,
  slideOf,
  sumOf,
  type Slide,
} from './patches.ts';

/** A GPU is kept busy by a product with a long inner axis only if that is cut into runs, of about this length. */
const RUN_ON_WEBGPU = 1024;

const slideFor = (input: Shape, filter: Shape, attrs: Convolution): Slide => slideOf(input, filter.slice(0, -2), attrs);

/** ONNX's filter is `[out, in, ...window]`, where a depthwise one has 1 for `in`. */
function nativeFilter(e: Emit, filter: Value, { depthwise }: Convolution): Typed {
  const window = filter.shape.slice(0, -2);
  const grouped = depthwise ? e.reshape(filter, [...window, 1, sizeOf(filter.shape.slice(-2))]) : filter;
  return e.transpose(grouped, [window.length + 1, window.length, ...window.keys()]) as Typed;
}

const nativeSettings = (slide: Slide, filter: Value, { depthwise }: Convolution): Settings => ({
  kernel_shape: slide.window,
  strides: slide.strides,
  pads: [...slide.before, ...after(slide)],
  group: depthwise ? filter.shape.at(-2)! : 1,
});

/** Otherwise a convolution is written in slices and products, which need no change of layout. */
const isNative = (e: Emit, { strides }: Convolution): boolean =>
  e.target === 'portable' || (e.target === 'webgpu' && strides.length === 2);

/** A depthwise filter's weights for each cell, `[channels × copies]`. */
const weightsByCell = (e: Emit, filter: Value): Value[] =>
  e.apply('unstack', [e.reshape(filter, [sizeOf(filter.shape.slice(0, -2)), sizeOf(filter.shape.slice(-2))])], {
    axis: 0,
  });

/** Repeats each channel once for each output that a depthwise filter makes of it. */
const copied = (e: Emit, x: Value, copies: number): Value =>
  copies === 1
    ? x
    : e.reshape(
        e.broadcast(e.reshape(x, [...x.shape, 1]), [...x.shape, copies]),
        x.shape.with(-1, x.shape.at(-1)! * copies),
      );

function convolve(e: Emit, [x, filter, ...bias]: Two | Three, attrs: Convolution, { shape }: Value): Tensor | Value {
  if (sizeOf(x.shape) === 0) return e.broadcast(bias[0] ?? e.scalar(0), shape);
  const slide = slideFor(x.shape, filter.shape, attrs);
  if (isNative(e, attrs)) {
    const inputs = [channelsFirst(e, x), nativeFilter(e, filter, attrs), ...bias];
    return channelsLast(e, e.one('Conv', inputs, nativeSettings(slide, filter, attrs)), shape.length);
  }
  if (attrs.depthwise) {
    const [cells, weights] = [cellsOf(e, copied(e, x, filter.shape.at(-1)!), slide), weightsByCell(e, filter)];
    return sumOf(e, [...cells.map((cell, index) => e.mul(cell, weights[index]!)), ...bias]);
  }
  const factors = [patchesOf(e, x, slide), asMatrix(e, filter)] as Two;
  return e.reshape(bias[0] ? e.op('linear', [...factors, ...bias]) : e.matMul(...factors), shape);
}

export const convolutions = {
  conv: convolve,
  convInputGrad(e, [dy, filter]: Two, attrs: Convolution, { shape }) {
    if (sizeOf(dy.shape) === 0) return e.fill(shape, 0);
    const slide = slideFor(shape, filter.shape, attrs);
    const { space, window, strides, places } = slide;
    const [channels, outputs] = filter.shape.slice(-2) as [number, number];
    // WebGPU's own is wrong for groups with several outputs.
    if (isNative(e, attrs) && !(e.target === 'webgpu' && attrs.depthwise && outputs > 1)) {
      const unreached = space.map((size, i) => Math.max(size - (places[i]! - 1) * strides[i]! - window[i]!, 0));
      const settings = { ...nativeSettings(slide, filter, attrs), output_padding: unreached };
      return channelsLast(
        e,
        e.one('ConvTranspose', [channelsFirst(e, dy), nativeFilter(e, filter, attrs)], settings),
        shape.length,
      );
    }
    if (attrs.depthwise) {
      const copies = fold(
        e,
        weightsByCell(e, filter).map((weights) => e.mul(dy, weights)),
        slide,
      );
      return outputs === 1
        ? copies
        : e.reshape(e.reduce('sum', e.reshape(copies, [sizeOf(shape), outputs]), [1]), shape);
    }
    const byCell = e.apply('unstack', [e.reshape(filter, [sizeOf(window), channels, outputs])], { axis: 0 });
    const cells = byCell.map((weights) =>
      e.reshape(e.matMul(asMatrix(e, dy), weights, false, true), dy.shape.with(-1, channels)),
    );
    return fold(e, cells, slide);
  },
  convFilterGrad(e, [x, dy]: Two, attrs: Convolution, { shape }) {
    if (sizeOf(x.shape) === 0) return e.fill(shape, 0);
    const slide = slideFor(x.shape, shape, attrs);
    if (attrs.depthwise) {
      const cells = cellsOf(e, copied(e, x, shape.at(-1)!), slide);
      return e.reshape(e.concat(cells.map((cell) => e.reduce('sum', asMatrix(e, e.mul(cell, dy)), [0]))), shape);
    }
    const [patches, gradients] = [patchesOf(e, x, slide), asMatrix(e, dy)];
    // The smaller factor is the one to be read across its rows.
    if (e.target !== 'webgpu') return e.reshape(e.transpose(e.matMul(gradients, patches, true)), shape);
    const rows = patches.shape[0]!;
    const run = largestDivisor(rows, RUN_ON_WEBGPU);
    const runs = run * 8 > RUN_ON_WEBGPU ? rows / run : 1;
    const cut = (matrix: Value): Value => e.reshape(matrix, [runs, rows / runs, matrix.shape[1]!]);
    return e.reshape(e.transpose(e.reduce('sum', e.matMul(cut(gradients), cut(patches), true), [0]), [0, 2, 1]), shape);
  },
} satisfies Record<string, Lowering>;
