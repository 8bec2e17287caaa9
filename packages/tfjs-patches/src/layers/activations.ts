import * as tf from '@tensorflow/tfjs';
import { alignedMask, fillPadding } from '../base/mask.ts';
import { stockClass } from '../base/patch.ts';
import { asFloat, asMatrix, axisOf } from '../base/shapes.ts';
import { softmax } from '../functions/softmax.ts';
import { onlyInput } from './layer-inputs.ts';
import { addOptions, amend } from './options.ts';
import { trustClasses } from './stock-code.ts';

type T = tf.Tensor;

const hardSigmoid = (x: T): T => tf.div(tf.relu6(tf.add(x, 3)), 6);
const hardSwish = (x: T): T => tf.mul(x, hardSigmoid(x));

/** Keras 3's activations that stock tfjs lacks. Stock's `hardSigmoid` is Keras 2's, whose slope is 0.2. */
export const ADDED_ACTIVATIONS = {
  exponential: (x: T): T => tf.exp(x),
  hardSigmoidV3: hardSigmoid,
  hardSilu: hardSwish,
  hardSwish,
  leakyRelu: (x: T): T => tf.leakyRelu(x, 0.2),
};

export function addActivations(): void {
  const { classNameMap } = tf.serialization.SerializationMap.getMap();
  const Activation = Object.getPrototypeOf(stockClass('linear')) as new () => tf.serialization.Serializable;
  for (const [className, formula] of Object.entries(ADDED_ACTIVATIONS)) {
    class Added extends Activation {
      static readonly className = className;
      apply(x: T): T {
        return tf.tidy(() => formula(asFloat(x)));
      }
      override getConfig(): tf.serialization.ConfigDict {
        return {};
      }
    }
    tf.serialization.SerializationMap.register(Added as never);
    trustClasses(Added.prototype);
  }
  // Loading turns the saved name `gelu_new` into `geluNew`.
  Object.assign(classNameMap, { silu: classNameMap.swish, geluNew: classNameMap.gelu_new });
}

interface Rectifier extends tf.layers.Layer {
  maxValue?: number | null;
  negativeSlope: number;
  threshold: number;
  alpha: number;
}

function requireFinite(layer: Rectifier, ...options: ('negativeSlope' | 'threshold' | 'alpha')[]): void {
  const wrong = options.find((option) => !Number.isFinite(layer[option]));
  if (wrong) throw new RangeError(`Layer ${layer.name}: ${wrong} must be a finite number, not ${layer[wrong]}.`);
}

/** Gives the layers ReLU and ELU the options of Keras's. */
export function repairRectifiers(): void {
  addOptions<Rectifier>('ReLU', { negativeSlope: 0, threshold: 0 }, (layer) =>
    requireFinite(layer, 'negativeSlope', 'threshold'),
  );
  stockClass<Rectifier>('ReLU').prototype.call = function (this: Rectifier, inputs) {
    const { maxValue, negativeSlope, threshold } = this;
    return tf.tidy(() => {
      const x = asFloat(onlyInput(this, inputs));
      if (maxValue === 6 && !threshold && !negativeSlope) return tf.relu6(x);
      const above = threshold ? tf.where(tf.lessEqual(x, threshold), 0, x) : tf.relu(x);
      const capped = maxValue == null ? above : tf.clipByValue(above, 0, maxValue);
      return negativeSlope ? tf.sub(capped, tf.mul(tf.relu(tf.sub(threshold, x)), negativeSlope)) : capped;
    });
  };

  addOptions<Rectifier>('ELU', { alpha: 1 }, (layer) => requireFinite(layer, 'alpha'));
  stockClass<Rectifier>('ELU').prototype.call = function (this: Rectifier, inputs) {
    return tf.tidy(() => {
      const y = tf.elu(asFloat(onlyInput(this, inputs)));
      return this.alpha === 1 ? y : tf.leakyRelu(y, this.alpha);
    });
  };
}

type Softmax = tf.layers.Layer & { axis: number | number[] };

/** Refuses a softmax layer that names no axis where stock's default, the second, is not Keras's, the last. */
export function requireSoftmaxAxis(): void {
  const withoutAxis = new WeakSet<object>();
  amend('Softmax', (options, make, isLoading) => {
    const layer = make(options);
    if (!isLoading && options.axis == null) withoutAxis.add(layer);
    return layer;
  });
  type Checking = { name: string; assertInputCompatibility(inputs: T | T[]): void };
  const prototype = stockClass('Softmax').prototype as unknown as Checking;
  const inherited = Object.getPrototypeOf(prototype) as Checking;
  prototype.assertInputCompatibility = function (inputs) {
    const rank = [inputs].flat()[0]!.shape.length;
    if (rank > 2 && withoutAxis.has(this)) {
      throw new TypeError(
        `Layer ${this.name} gets ${rank} axes, so it must be told which holds the classes. For the last, give it axis: -1.`,
      );
    }
    inherited.assertInputCompatibility.call(this, inputs);
  };
}

/** Makes the softmax layer leave padding out if it runs along a masked axis, and otherwise pass the mask by. */
export function maskSoftmax(): void {
  stockClass<Softmax>('Softmax').prototype.call = function (this: Softmax, inputs, kwargs) {
    return tf.tidy(() => {
      const x = asFloat(onlyInput(this, inputs));
      const axes = [this.axis].flat().map((axis) => axisOf(axis, x));
      const given = kwargs?.mask as T | undefined;
      const mask = given && axes.some((axis) => axis < given.rank) ? alignedMask(given, x.rank) : undefined;
      const y = asMatrix(mask ? fillPadding(x, mask, -1e9) : x, axes, (rows) => softmax(rows));
      return mask ? fillPadding(y, mask) : y;
    });
  };
}
