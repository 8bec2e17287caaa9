// A bundler binds tfjs-layers to tfjs's own functions for good. So here the methods that call a function that we
// replace are replaced themselves, by ones that make the same calls as they do in Node.
import * as tf from '@tensorflow/tfjs';
import { stockClass, viewOf, wrap } from './patch.ts';

type Seeded = { seed?: number };
type Draw = (shape: number[], dtype?: 'float32' | 'int32') => tf.Tensor;
type Inputs = tf.Tensor | tf.Tensor[];
type Callable = { call(inputs: Inputs, kwargs: { training?: boolean }): Inputs };

/** tfjs, with the functions that have been replaced so far. */
const ours = { ...tf };
let isRedirected = false;

export function reachLayers(functions: object): void {
  const hadFused = ours.fused !== tf.fused;
  Object.assign(ours, functions);
  if (!hadFused && ours.fused !== tf.fused) redirectFusedOps();
  if (isRedirected) return;
  isRedirected = true;
  for (const name of ['softmax', 'logSoftmax'] as const) {
    stockClass<{ apply: typeof tf.softmax }>(name).prototype.apply = (x, axis) => ours[name](x, axis);
  }
  redirectInitializers();
  redirectNoise();
  redirectRandomWidth();
  redirectRecurrentDropout();
}

function initializer<Fields>(className: string, make: (fields: Fields & Seeded) => Draw): void {
  stockClass<{ apply: Draw }>(className).prototype.apply = function (this: Fields & Seeded, shape, dtype) {
    return tf.tidy(() => make(this)(shape, dtype ?? undefined));
  };
}

function redirectInitializers(): void {
  initializer<{ minval: number; maxval: number }>(
    'RandomUniform',
    ({ minval, maxval, seed }) =>
      (shape, dtype) =>
        ours.randomUniform(shape, minval, maxval, dtype, seed),
  );
  for (const [className, draw] of [
    ['RandomNormal', 'randomNormal'],
    ['TruncatedNormal', 'truncatedNormal'],
  ] as const) {
    initializer<{ mean: number; stddev: number }>(
      className,
      ({ mean, stddev, seed }) =>
        (shape, dtype) =>
          ours[draw](shape, mean, stddev, dtype, seed),
    );
  }
  initializer<{ scale: number; mode: string; distribution: string }>('VarianceScaling', (fields) => (shape, dtype) => {
    const variance = fields.scale / Math.max(1, fanOf(shape, fields.mode));
    if (fields.distribution === 'normal')
      return ours.truncatedNormal(shape, 0, Math.sqrt(variance), dtype, fields.seed);
    return ours.randomUniform(shape, -Math.sqrt(3 * variance), Math.sqrt(3 * variance), dtype, fields.seed);
  });
  initializer<{ gain: number }>('Orthogonal', ({ gain, seed }) => (shape, dtype) => {
    if (shape.length < 2) throw new RangeError(`An orthogonal matrix needs 2 axes or more, not [${shape}].`);
    const sides = [tf.util.sizeFromShape(shape.slice(0, -1)), shape.at(-1)!] as const;
    const [long, short] = [Math.max(...sides), Math.min(...sides)];
    const [q, r] = tf.linalg.qr(ours.randomNormal([long, short], 0, 1, dtype, seed));
    const signed = tf.mul(q, tf.sign(tf.sum(tf.mul(r, tf.eye(short)), 0)));
    return tf.mul(tf.reshape(sides[0] < sides[1] ? tf.transpose(signed) : signed, shape), gain);
  });
}

function fanOf(shape: number[], mode: string): number {
  if (shape.length < 2 || shape.length > 5) return Math.sqrt(tf.util.sizeFromShape(shape));
  const [inputs, outputs] = shape.slice(-2) as [number, number];
  const channels = mode === 'fanIn' ? inputs : mode === 'fanOut' ? outputs : (inputs + outputs) / 2;
  return channels * tf.util.sizeFromShape(shape.slice(0, -2));
}

/** Outside training, the stock method checks the input and passes it on. */
function noise<Fields>(className: string, apply: (layer: Fields, x: tf.Tensor) => tf.Tensor): void {
  wrap(
    stockClass<Callable>(className).prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        const { rate = 0.5 } = this as { rate?: number };
        if (!kwargs.training || !(rate > 0 && rate < 1)) return stock.call(this, inputs, kwargs);
        const { invokeCallHook } = this as unknown as { invokeCallHook(inputs: Inputs, kwargs: object): void };
        invokeCallHook.call(this, inputs, kwargs);
        return tf.tidy(() => apply(this as Fields, [inputs].flat()[0]!));
      },
  );
}

/** Where SELU saturates. */
const SELU_FLOOR = -tf.backend_util.SELU_SCALEALPHA;

function redirectNoise(): void {
  noise<{ rate: number; getNoiseShape(x: tf.Tensor): number[] } & Seeded>('Dropout', (layer, x) =>
    ours.dropout(x, layer.rate, layer.getNoiseShape(x), layer.seed),
  );
  noise<{ stddev: number }>('GaussianNoise', ({ stddev }, x) => tf.add(ours.randomNormal(x.shape, 0, stddev), x));
  noise<{ rate: number }>('GaussianDropout', ({ rate }, x) =>
    tf.mul(x, ours.randomNormal(x.shape, 1, Math.sqrt(rate / (1 - rate)))),
  );
  noise<{ rate: number; noiseShape?: number[] }>('AlphaDropout', ({ rate, noiseShape }, x) => {
    const kept = tf.cast(tf.greaterEqual(ours.randomUniform(noiseShape ?? x.shape), rate), 'float32');
    const scale = 1 / Math.sqrt((1 - rate) * (1 + rate * SELU_FLOOR ** 2));
    const dropped = tf.add(tf.mul(x, kept), tf.mul(tf.sub(kept, 1), SELU_FLOOR));
    return tf.sub(tf.mul(dropped, scale), scale * SELU_FLOOR * rate);
  });
}

/** The factor is drawn here, and the stock method is left no range to draw from. */
function redirectRandomWidth(): void {
  type Resizer = Callable & { widthLower: number; widthUpper: number; randomGenerator: Seeded };
  wrap(
    stockClass<Resizer>('RandomWidth').prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        if (this.randomGenerator.seed !== undefined) return stock.call(this, inputs, kwargs);
        const factor = tf.tidy(() => ours.randomUniform([1], 1 + this.widthLower, 1 + this.widthUpper).dataSync()[0]!);
        return stock.call(viewOf(this, { widthLower: factor - 1, widthUpper: factor - 1 }), inputs, kwargs);
      },
  );
}

/** Cells take a function for dropout, which is lent to them for the length of a call. */
function redirectRecurrentDropout(): void {
  for (const className of ['SimpleRNNCell', 'GRUCell', 'LSTMCell', 'ConvLSTM2DCell']) {
    wrap(
      stockClass<Callable & { dropoutFunc?: unknown }>(className).prototype,
      'call',
      (stock) =>
        function (inputs, kwargs) {
          const own = this.dropoutFunc;
          this.dropoutFunc ??= ours.dropout;
          try {
            return stock.call(this, inputs, kwargs);
          } finally {
            this.dropoutFunc = own;
          }
        },
    );
  }
}

/** Stock's fused ops run one kernel inside a custom gradient. The kernel becomes our ops, which have their own. */
function redirectFusedOps(): void {
  const opByKernel: Record<string, ((options: never) => tf.Tensor) | undefined> = {
    [tf._FusedMatMul]: ours.fused.matMul,
    [tf.FusedConv2D]: ours.fused.conv2d,
    [tf.FusedDepthwiseConv2D]: ours.fused.depthwiseConv2d,
  };
  const engine = tf.engine();
  wrap(engine, 'customGrad', (stock) => (body) => {
    if (!/^fused(MatMul|Conv2d|DepthwiseConv2d)__op$/.test(engine.state.activeScope?.name)) {
      return stock.call(engine, body);
    }
    return (...inputs) => body(...(inputs as tf.Tensor[]), () => {}).value;
  });
  wrap(engine, 'runKernel', (stock) => (name, inputs, attrs) => {
    return opByKernel[name]?.({ ...inputs, ...attrs } as never) ?? stock.call(engine, name, inputs, attrs);
  });
}
