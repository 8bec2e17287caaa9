// A bundler binds tfjs-layers to tfjs's own functions for good. So here the methods that call a function that we
// replace are replaced themselves, by ones that make the same calls as they do in Node.
import * as tf from '@tensorflow/tfjs';
import { stockClass, wrap } from './patch.ts';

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
  redirectDropout();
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
}

/** Outside training, the stock method checks the input and passes it on. */
function redirectDropout(): void {
  type Dropout = Callable & Seeded & { rate: number; getNoiseShape(x: tf.Tensor): number[] };
  wrap(
    stockClass<Dropout & { invokeCallHook(inputs: Inputs, kwargs: object): void }>('Dropout').prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        if (!kwargs.training || !(this.rate > 0 && this.rate < 1)) return stock.call(this, inputs, kwargs);
        this.invokeCallHook(inputs, kwargs);
        const x = [inputs].flat()[0]!;
        return ours.dropout(x, this.rate, this.getNoiseShape(x), this.seed);
      },
  );
}

/** Cells take a function for dropout, which is lent to them for the length of a call. */
function redirectRecurrentDropout(): void {
  for (const className of ['SimpleRNNCell', 'LSTMCell', 'ConvLSTM2DCell']) {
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
