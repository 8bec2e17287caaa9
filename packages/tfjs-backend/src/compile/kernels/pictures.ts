import * as tf from '@tensorflow/tfjs';
import type { Value } from '@x/graph';
import type { Named, Translations, Translator, X } from './translation.ts';

type Four = [number, number, number, number];

/** Sums each channel with its neighbours within `radius`, as local response normalization needs. */
function acrossChannels(b: Translator, x: Value, radius: number): Value {
  const padded = b.op('pad', [x, 0], { paddings: x.shape.map((_, axis) => (axis === 3 ? [radius, radius] : [0, 0])) });
  return Array.from({ length: 2 * radius + 1 }, (_, shift) => b.narrow(padded, 3, shift, x.shape[3]!)).reduce(
    (sum, term) => b.add(sum, term),
  );
}

const energy = (b: Translator, x: Value, { depthRadius, bias, alpha }: tf.LRNAttrs): Value =>
  b.add(b.mul(acrossChannels(b, b.op('square', [x]), depthRadius), b.number(alpha)), b.number(bias));

/**
 * Gathers the windows of a morphological dilation as `[batch, height, width, cells, channels]`, with the pixel index of
 * each cell.
 */
function windowsOf(
  b: Translator,
  { x, filter }: Named<'x' | 'filter'>,
  { strides, pad, dilations }: tf.Dilation2DAttrs,
): { sums: Value; pixels: Value } {
  const info = tf.backend_util.computeDilation2DInfo(
    [...x.shape] as Four,
    [...filter.shape] as [number, number, number],
    strides,
    pad,
    'NHWC',
    dilations,
  );
  const { batchSize, inHeight, inWidth, inChannels, outHeight, outWidth, filterHeight, filterWidth, padInfo } = info;
  const cells = filterHeight * filterWidth;
  // A cell that lies in the padding gets the index of an extra pixel after the image's last one.
  const places = Array.from({ length: outHeight * outWidth * cells }, (_, at) => {
    const [place, cell] = [Math.floor(at / cells), at % cells];
    const row =
      Math.floor(place / outWidth) * info.strideHeight -
      padInfo.top +
      Math.floor(cell / filterWidth) * info.dilationHeight;
    const column = (place % outWidth) * info.strideWidth - padInfo.left + (cell % filterWidth) * info.dilationWidth;
    return row >= 0 && row < inHeight && column >= 0 && column < inWidth ? row * inWidth + column : inHeight * inWidth;
  });
  const pixels = b.constant(places, [outHeight, outWidth, cells], 'int32');
  const flat = b.op('pad', [b.reshape(x, [batchSize, inHeight * inWidth, inChannels]), -Infinity], {
    paddings: [
      [0, 0],
      [0, 1],
      [0, 0],
    ],
  });
  return {
    pixels,
    sums: b.add(b.op('gather', [flat, pixels], { axis: 1, batchDims: 0 }), b.reshape(filter, [cells, inChannels])),
  };
}

/** Routes the gradient `dy` to the cell of each window that had the maximum, and gives the other cells 0. */
function atWinners(b: Translator, sums: Value, dy: Value): Value {
  const [cells, shape] = [sums.shape[3]!, sums.shape.with(3, 1)];
  const winners = b.reshape(b.op('argMax', [sums], { axis: 3 }), shape);
  return b.select(
    b.op('equal', [winners, b.reshape(b.op('iota', [], { size: cells }), [cells, 1])]),
    b.reshape(dy, shape),
    0,
  );
}

/** Computes the coordinates in the picture at which each box's rows or columns are sampled, as `[boxes, count]`. */
function samplePlaces(b: Translator, from: Value, to: Value, count: number, size: number): Value {
  const shares = count > 1 ? Array.from({ length: count }, (_, place) => place / (count - 1)) : [0.5];
  // This form of interpolation is exact at both ends, so a box that reaches the picture's edge is not rounded past it.
  return b.mul(
    b.add(b.mul(from, b.constant(shares.map((share) => 1 - share))), b.mul(to, b.constant(shares))),
    size - 1,
  );
}

export const pictures: Translations = {
  LRN: (b, { x }: X, attrs: tf.LRNAttrs) => b.mul(x, b.op('pow', [energy(b, x, attrs), b.number(-attrs.beta)])),
  LRNGrad(b, { x, y, dy }: Named<'x' | 'y' | 'dy'>, attrs: tf.LRNAttrs) {
    const norm = energy(b, x, attrs);
    const throughNorm = b.mul(
      b.mul(x, acrossChannels(b, b.div(b.mul(dy, y), norm), attrs.depthRadius)),
      b.number(2 * attrs.alpha * attrs.beta),
    );
    return b.sub(b.mul(dy, b.op('pow', [norm, b.number(-attrs.beta)])), throughNorm);
  },

  Dilation2D(b, inputs: Named<'x' | 'filter'>, attrs: tf.Dilation2DAttrs) {
    const { sums } = windowsOf(b, inputs, attrs);
    return b.reshape(b.reduce('max', sums, [3]), sums.shape.toSpliced(3, 1));
  },
  Dilation2DBackpropFilter: (b, inputs: Named<'x' | 'filter' | 'dy'>, attrs: tf.Dilation2DAttrs) =>
    b.reshape(
      b.reduce('sum', atWinners(b, windowsOf(b, inputs, attrs).sums, inputs.dy), [0, 1, 2]),
      inputs.filter.shape,
    ),
  Dilation2DBackpropInput(b, inputs: Named<'x' | 'filter' | 'dy'>, attrs: tf.Dilation2DAttrs) {
    const { sums, pixels } = windowsOf(b, inputs, attrs);
    const [batch, height, width, channels] = inputs.x.shape as Four;
    const count = tf.util.sizeFromShape([...pixels.shape]);
    const rows = b.transpose(b.reshape(atWinners(b, sums, inputs.dy), [batch, count, channels]), [1, 0, 2]);
    const sumsAtPixels = b.op('scatterAdd', [rows, b.reshape(pixels, [count])], { size: height * width + 1 });
    return b.reshape(b.transpose(b.narrow(sumsAtPixels, 0, 0, height * width), [1, 0, 2]), inputs.x.shape);
  },

  CropAndResize(
    b,
    { image, boxes, boxInd }: Named<'image' | 'boxes' | 'boxInd'>,
    { cropSize, method, extrapolationValue }: tf.CropAndResizeAttrs,
  ) {
    const [batch, height, width, channels] = image.shape as Four;
    const count = boxes.shape[0]!;
    const [top, left, bottom, right] = b.split(boxes, [1, 1, 1, 1], 1) as [Value, Value, Value, Value];
    const y = b.reshape(samplePlaces(b, top, bottom, cropSize[0], height), [count, cropSize[0], 1, 1]);
    const x = b.reshape(samplePlaces(b, left, right, cropSize[1], width), [count, 1, cropSize[1], 1]);
    const pixels = b.reshape(b.cast(image), [batch * height * width, channels]);
    const index = (place: Value, size: number): Value => b.cast(b.op('clip', [place, 0, size - 1]), 'int32');
    const pick = (row: Value, column: Value): Value => {
      const places = b.add(
        b.mul(b.add(b.mul(b.reshape(boxInd, [count, 1, 1, 1]), height), index(row, height)), width),
        index(column, width),
      );
      return b.op('gather', [pixels, b.reshape(places, places.shape.slice(0, 3))], { axis: 0, batchDims: 0 });
    };
    const sample = (place: Value, at: (whole: Value) => Value): Value => {
      if (method === 'nearest') return at(b.op('floor', [b.add(place, 0.5)]));
      const [floor, low] = [b.op('floor', [place]), at(b.op('floor', [place]))];
      return b.add(low, b.mul(b.sub(at(b.op('ceil', [place])), low), b.sub(place, floor)));
    };
    const within = (place: Value, size: number): Value => b.op('equal', [place, b.op('clip', [place, 0, size - 1])]);
    const crops = sample(y, (row) => sample(x, (column) => pick(row, column)));
    return b.select(b.op('and', [within(y, height), within(x, width)]), crops, b.number(extrapolationValue));
  },
};
