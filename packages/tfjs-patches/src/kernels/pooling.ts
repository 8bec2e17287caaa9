import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { inJavaScript, runKernel } from '../base/engine.ts';
import { asFloat } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { gradient, kernel, type Family, type KernelRepair } from './family.ts';
import { places, sumAtPlaces } from './places.ts';
import { cropSpace, padSpace, perAxis, slide, type Sliding, type WindowAttrs } from './window.ts';

interface PoolAttrs extends WindowAttrs {
  filterSize: number | number[];
}

interface Plan {
  window: number[];
  sliding: Sliding;
  /** Whether the stock kernel can do the padding. If not, it gets an input that is padded already. */
  padsItself: boolean;
  plainAttrs: PoolAttrs;
}

const LOWEST_FLOAT = -3.4028234e38;

function plan(name: string, x: tf.Tensor, attrs: PoolAttrs, isAverage: boolean): Plan {
  const window = perAxis(attrs.filterSize, x.rank - 2);
  const sliding = slide(name, x.shape, window, attrs);
  const { input, output, strides, paddings, mode } = sliding;
  if (paddings.some(([before], i) => before >= window[i]! || (output[i]! - 1) * strides[i]! >= before + input[i]!)) {
    throw new Error(`${name}: a window of [${window.join()}] would cover only padding. Use less padding.`);
  }
  // In JavaScript the gradient of an average counts the padding, which the average itself leaves out.
  const pad = mode === 'same' && isAverage && inJavaScript() ? undefined : mode;
  const plainAttrs = { filterSize: window, strides, pad: pad ?? 'valid', dataFormat: attrs.dataFormat };
  return { window, sliding, plainAttrs, padsItself: pad !== undefined };
}

/** The fraction of each window that lies on the input, shaped to broadcast over an output. */
function coverage({ input, output, strides, paddings }: Sliding, window: number[]): tf.Tensor {
  return output.reduce<tf.Tensor>((product, count, i) => {
    const fractions = Array.from({ length: count }, (_, place) => {
      const start = place * strides[i]! - paddings[i]![0];
      return (Math.min(start + window[i]!, input[i]!) - Math.max(start, 0)) / window[i]!;
    });
    return tf.mul(product, tf.tensor(fractions, [count, ...output.slice(i).fill(1)]));
  }, tf.scalar(1));
}

function kernels(forward: string, backward: string, isAverage: boolean): KernelRepair[] {
  const filler = isAverage ? 0 : LOWEST_FLOAT;
  return [
    kernel<'x', PoolAttrs>(forward, ({ x }, attrs, stock) => {
      const { window, sliding, plainAttrs, padsItself } = plan(forward, x, attrs, isAverage);
      if (x.size === 0) return tf.zeros([x.shape[0]!, ...sliding.output, x.shape.at(-1)!], x.dtype);
      if (padsItself) return stock({ x }, plainAttrs);
      const y = stock({ x: padSpace(asFloat(x), sliding.paddings, filler) }, plainAttrs);
      return isAverage ? tf.div(y, coverage(sliding, window)) : tf.cast(y, x.dtype);
    }),
    kernel<'dy' | 'input', PoolAttrs>(backward, (inputs, attrs, stock) => {
      const { window, sliding, plainAttrs, padsItself } = plan(forward, inputs.input, attrs, isAverage);
      if (inputs.input.size === 0) return tf.zeros(inputs.input.shape);
      if (padsItself) return stock(inputs, plainAttrs);
      const dy = isAverage ? tf.div(inputs.dy, coverage(sliding, window)) : inputs.dy;
      const input = padSpace(inputs.input, sliding.paddings, filler);
      return cropSpace(stock({ ...inputs, dy, input }, plainAttrs), sliding);
    }),
  ];
}

/** The stock kernels pass over NaN, which would let a run go on with weights that are NaN. */
function keepingNaN(name: string): KernelRepair[] {
  const inExecutor = ({ x }: { x: tf.Tensor }, { filterSize, strides, pad }: PoolAttrs): tf.Tensor =>
    tf.cast(graphOp('pool', [asFloat(x)], { kind: 'max', window: filterSize, strides, pad }), x.dtype);
  return [
    kernel(name, inExecutor, 'executor'),
    kernel<'x'>(
      name,
      ({ x }, _, stock) => {
        if (!x.dataSync().some(Number.isNaN)) return stock();
        return tf.where(tf.cast(stock({ x: asFloat(tf.isNaN(x)) }), 'bool'), NaN, stock());
      },
      'cpu',
    ),
  ];
}

/** The elements of every window, along a new first axis. */
function windowElements(
  x: tf.Tensor,
  { output, strides, paddings }: Sliding,
  window: number[],
  filler: number,
): tf.Tensor {
  const padded = padSpace(x, paddings, filler);
  const slices = Array.from({ length: sizeOf(window) }, (_, flat) => {
    const begin = window.map((size, i) => Math.floor(flat / sizeOf(window.slice(i + 1))) % size);
    const end = begin.map((start, i) => start + (output[i]! - 1) * strides[i]! + 1);
    return tf.stridedSlice(padded, [0, ...begin, 0], [x.shape[0]!, ...end, x.shape.at(-1)!], [1, ...strides, 1]);
  });
  return tf.stack(slices.map((slice) => tf.reshape(slice, [slice.size])));
}

/** From each window of `values`, the element at the place where `x` has its maximum. */
function atMaxima(name: string, values: tf.Tensor, x: tf.Tensor, attrs: PoolAttrs): tf.Tensor {
  const { window, sliding } = plan(name, x, attrs, false);
  const winners = tf.argMax(windowElements(x, sliding, window, LOWEST_FLOAT));
  const isWinner = tf.equal(tf.reshape(tf.range(0, sizeOf(window), 1, 'int32'), [-1, 1]), winners);
  return tf.sum(tf.mul(windowElements(values, sliding, window, 0), tf.cast(isWinner, values.dtype)), 0);
}

function maxGradients(forward: string, backward: string): tf.GradConfig[] {
  return [
    gradient(forward, ['x', 'y'], (dy, { x, y }, attrs: PoolAttrs) => ({
      x: () => runKernel(backward, { dy, input: x, output: y }, attrs),
    })),
    gradient(backward, ['input', 'output'], (ddx, { input, output }, attrs: PoolAttrs) => ({
      dy: () => tf.reshape(atMaxima(forward, ddx, input, attrs), output.shape),
      input: () => tf.zerosLike(input),
      output: () => tf.zerosLike(output),
    })),
  ];
}

function averageGradients(forward: string, backward: string): tf.GradConfig[] {
  return [
    gradient(forward, ['x'], (dy, { x }, attrs: PoolAttrs) => ({
      x: () => runKernel(backward, { dy, input: x }, attrs),
    })),
    gradient(backward, [], (ddx, _, attrs: PoolAttrs) => ({
      dy: () => runKernel(forward, { x: ddx }, attrs),
      input: () => tf.zerosLike(ddx),
    })),
  ];
}

export const pooling: Family = {
  gradients: [
    ...maxGradients(tf.MaxPool, tf.MaxPoolGrad),
    ...maxGradients(tf.MaxPool3D, tf.MaxPool3DGrad),
    ...averageGradients(tf.AvgPool, tf.AvgPoolGrad),
    ...averageGradients(tf.AvgPool3D, tf.AvgPool3DGrad),
  ],
  kernels: [
    // First, so that they get the plain poolings that the next ones make.
    ...[tf.MaxPool, tf.MaxPool3D].flatMap(keepingNaN),
    ...kernels(tf.MaxPool, tf.MaxPoolGrad, false),
    ...kernels(tf.MaxPool3D, tf.MaxPool3DGrad, false),
    ...kernels(tf.AvgPool, tf.AvgPoolGrad, true),
    ...kernels(tf.AvgPool3D, tf.AvgPool3DGrad, true),
    // The JavaScript kernel is wrong for a window whose height and width differ, and TensorFlow's at near ties.
    kernel<'dy' | 'input', PoolAttrs>(tf.MaxPool3DGrad, ({ dy, input }, attrs) =>
      tf.reshape(sumAtPlaces(dy, atMaxima(tf.MaxPool3D, places(input), input, attrs), input.size), input.shape),
    ),
  ],
};
