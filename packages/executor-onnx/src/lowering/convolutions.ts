import { sizeOf, type Convolution, type Shape, type Value } from '@x/graph';
import type { Emit, Lowering, Settings, Tensor, Three, Two, Typed } from './lowering.ts';
import {
  after,
  channelsFirst,
  channelsLast,
  flatten,
  positions,
  returnRows,
  slideOf,
  takeRows,
  type Slide,
} from './patches.ts';

// On the CPU a convolution is a product of matrices, over patches that the filter's gradient uses again. That is faster
// than ONNX Runtime's own, which is quick only with constant weights, and it needs no change of layout.

const slideFor = (input: Shape, filter: Shape, attrs: Convolution): Slide => slideOf(input, filter.slice(0, -2), attrs);

/** `[batch × places, cells × channels]`. */
function patchesOf(e: Emit, x: Value, slide: Slide): Value {
  const rows = takeRows(e, flatten(e, x), positions(slide));
  return e.reshape(rows, [x.shape[0]! * sizeOf(slide.places), sizeOf(slide.window) * x.shape.at(-1)!]);
}

const asMatrix = (e: Emit, x: Value): Value => e.reshape(x, [sizeOf(x.shape.slice(0, -1)), x.shape.at(-1)!]);

/** The output of a depthwise convolution as `[batch × places, 1, channels, copies]`. */
const perChannel = (e: Emit, y: Value, filter: Shape): Value =>
  e.reshape(y, [sizeOf(y.shape.slice(0, -1)), 1, ...filter.slice(-2)]);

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

const isNative = (e: Emit, { depthwise, strides }: Convolution): boolean =>
  depthwise || e.target === 'portable' || (e.target === 'webgpu' && strides.length === 2);

function convolve(e: Emit, [x, filter, ...bias]: Two | Three, attrs: Convolution, { shape }: Value): Tensor | Value {
  if (sizeOf(x.shape) === 0) return e.broadcast(bias[0] ?? e.scalar(0), shape);
  const slide = slideFor(x.shape, filter.shape, attrs);
  if (!isNative(e, attrs)) {
    const factors = [patchesOf(e, x, slide), asMatrix(e, filter)] as Two;
    return e.reshape(bias[0] ? e.op('linear', [...factors, ...bias]) : e.matMul(...factors), shape);
  }
  const inputs = [channelsFirst(e, x), nativeFilter(e, filter, attrs), ...bias];
  return channelsLast(e, e.one('Conv', inputs, nativeSettings(slide, filter, attrs)), shape.length);
}

/** With strides of 1, the gradient is a convolution with the filter turned around. */
function turnedAround(e: Emit, dy: Value, filter: Value, slide: Slide): Value {
  const { space, window, places } = slide;
  const back = {
    ...slide,
    space: places,
    places: space,
    before: slide.before.map((cells, i) => window[i]! - 1 - cells),
  };
  const cells = e.reshape(filter, [sizeOf(window), ...filter.shape.slice(-2)]);
  const turned = e.transpose(e.op('reverse', [cells], { axes: [0] }), [0, 2, 1]);
  return e.matMul(patchesOf(e, dy, back), asMatrix(e, turned));
}

export const convolutions = {
  conv: convolve,
  convBias: convolve,
  convInputGrad(e, [dy, filter]: Two, attrs: Convolution, { shape }) {
    if (sizeOf(dy.shape) === 0) return e.fill(shape, 0);
    const slide = slideFor(shape, filter.shape, attrs);
    const { space, window, strides, places } = slide;
    // WebGPU's own is wrong for groups with several outputs.
    const isGroupedWrongly = e.target === 'webgpu' && attrs.depthwise && filter.shape.at(-1)! > 1;
    if (isNative(e, attrs) && !isGroupedWrongly) {
      const unreached = space.map((size, i) => Math.max(size - (places[i]! - 1) * strides[i]! - window[i]!, 0));
      const settings = { ...nativeSettings(slide, filter, attrs), output_padding: unreached };
      return channelsLast(
        e,
        e.one('ConvTranspose', [channelsFirst(e, dy), nativeFilter(e, filter, attrs)], settings),
        shape.length,
      );
    }
    if (!attrs.depthwise && strides.every((stride) => stride === 1))
      return e.reshape(turnedAround(e, dy, filter, slide), shape);
    const dPatches = attrs.depthwise
      ? e.reduce(
          'sum',
          e.mul(perChannel(e, dy, filter.shape), e.reshape(filter, [sizeOf(window), ...filter.shape.slice(-2)])),
          [3],
        )
      : e.matMul(asMatrix(e, dy), asMatrix(e, filter), false, true);
    const rows = e.reshape(dPatches, [shape[0]!, sizeOf(places) * sizeOf(window), shape.at(-1)!]);
    return e.reshape(returnRows(e, rows, positions(slide), sizeOf(space)), shape);
  },
  convFilterGrad(e, [x, dy]: Two, attrs: Convolution, { shape }) {
    if (sizeOf(x.shape) === 0) return e.fill(shape, 0);
    const patches = patchesOf(e, x, slideFor(x.shape, shape, attrs));
    const [rows, width] = patches.shape as [number, number];
    if (attrs.depthwise) {
      const channels = x.shape.at(-1)!;
      const products = e.mul(e.reshape(patches, [rows, width / channels, channels, 1]), perChannel(e, dy, shape));
      return e.reshape(e.reduce('sum', products, [0]), shape);
    }
    return e.reshape(e.matMul(patches, asMatrix(e, dy), true), shape);
  },
} satisfies Record<string, Lowering>;
