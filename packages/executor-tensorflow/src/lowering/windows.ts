import { sizeOf, type Convolution, type Pooling, type Resize, type Shape } from '@x/graph';
import { Code, type Settings } from '../library/signatures.ts';
import type { Emit, Lowering, One, Tensor, Three, Two, Typed } from './lowering.ts';

const everyAxis = (spatial: Shape): Shape => [1, ...spatial, 1];
const sliding = ({ strides, pad }: Convolution | Pooling): Settings => ({
  strides: everyAxis(strides),
  padding: pad.toUpperCase(),
});
const pooling = (attrs: Pooling): Settings => ({ ...sliding(attrs), ksize: everyAxis(attrs.window) });

function convOp({ depthwise, strides }: Convolution, gradient = ''): string {
  if (depthwise) return `DepthwiseConv2dNative${gradient}`;
  return strides.length === 2 ? `Conv2D${gradient}` : `Conv3D${gradient && `${gradient}V2`}`;
}

const poolOp = ({ kind, window }: Pooling): string =>
  `${kind === 'max' ? 'Max' : 'Avg'}Pool${window.length === 3 ? '3D' : ''}`;

/** TensorFlow's pooling passes over NaN. One quick sum tells whether there is any; only then are its windows found. */
function keepNaN(e: Emit, pooled: Tensor, x: Typed, attrs: Pooling): Tensor {
  return e.when(e.one('IsNan', [e.one('L2Loss', [x])]), [pooled, x], ([y, input]) => {
    const marks = e.one(
      poolOp(attrs),
      [e.one('Cast', [e.one('IsNan', [input!])], { DstT: Code.float32 })],
      pooling(attrs),
    );
    return e.one('SelectV2', [e.one('Cast', [marks], { DstT: Code.bool }), e.scalar(NaN) as Typed, y!]);
  });
}

const resizing = ({ alignCorners, halfPixelCenters }: Resize): Settings => ({
  align_corners: alignCorners,
  half_pixel_centers: halfPixelCenters,
});

/** The ops that slide a window over pictures. */
export const windows = {
  conv: (e, inputs: Two, attrs: Convolution) => e.one(convOp(attrs), inputs, sliding(attrs)),
  // With a ReLU too, the fused kernels would turn NaN into 0.
  convBias: (e, [x, filter, bias]: Three, attrs: Convolution) =>
    convOp(attrs) === 'Conv2D' ? e.one('BiasAdd', [e.one('Conv2D', [x, filter], sliding(attrs)), bias]) : undefined,
  convInputGrad: (e, [dy, filter]: Two, attrs: Convolution, { shape }) =>
    e.one(convOp(attrs, 'BackpropInput'), [e.ints(shape), filter, dy], sliding(attrs)),
  convFilterGrad: (e, [x, dy]: Two, attrs: Convolution, { shape }) =>
    sizeOf(x.shape) === 0
      ? (e.fill(shape, 0) as Typed)
      : e.one(convOp(attrs, 'BackpropFilter'), [x, e.ints(shape), dy], sliding(attrs)),
  pool(e, [x]: One, attrs: Pooling) {
    const pooled = e.one(poolOp(attrs), [x], pooling(attrs));
    return attrs.kind === 'max' ? keepNaN(e, pooled, x, attrs) : pooled;
  },
  poolGrad(e, [x, dy]: Two, attrs: Pooling) {
    // In a function, this forward op is the one that ran before, which oneDNN needs to be fast.
    const inputs = attrs.kind === 'max' ? [x, e.one(poolOp(attrs), [x], pooling(attrs)), dy] : [e.ints(x.shape), dy];
    return e.one(`${poolOp(attrs)}Grad`, inputs, pooling(attrs));
  },
  resize: (e, [x]: One, attrs: Resize) =>
    e.one(
      attrs.method === 'bilinear' ? 'ResizeBilinear' : 'ResizeNearestNeighbor',
      [x, e.ints(attrs.size)],
      resizing(attrs),
    ),
  resizeGrad: (e, [dy]: One, attrs: Resize, { shape }) =>
    attrs.method === 'bilinear'
      ? e.one('ResizeBilinearGrad', [dy, e.fill(shape, 0) as Typed], resizing(attrs))
      : e.one('ResizeNearestNeighborGrad', [dy, e.ints(attrs.size)], resizing(attrs)),
} satisfies Record<string, Lowering>;
