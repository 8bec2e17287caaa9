import * as tf from '@tensorflow/tfjs';
import { gelu, silu } from '@x/tfjs-backend';

export type Activation = (x: tf.Tensor) => tf.Tensor;

const approximateGelu: Activation = (x) => gelu(x, { approximate: true });

const ACTIVATIONS = new Map<string, Activation>([
  ['gelu', (x) => gelu(x)],
  ['gelu_python', (x) => gelu(x)],
  ['gelu_new', approximateGelu],
  ['gelu_fast', approximateGelu],
  ['gelu_pytorch_tanh', approximateGelu],
  ['quick_gelu', (x) => tf.mul(x, tf.sigmoid(tf.mul(x, 1.702)))],
  ['silu', silu],
  ['swish', silu],
  ['relu', (x) => tf.relu(x)],
  ['relu2', (x) => tf.square(tf.relu(x))],
  ['relu6', (x) => tf.relu6(x)],
  ['leaky_relu', (x) => tf.leakyRelu(x, 0.01)],
  ['mish', (x) => tf.mul(x, tf.tanh(tf.softplus(x)))],
  ['sigmoid', (x) => tf.sigmoid(x)],
  ['tanh', (x) => tf.tanh(x)],
  ['linear', (x) => x],
]);

/** An activation by its name in transformers. */
export function activation(name: string): Activation {
  const found = ACTIVATIONS.get(name);
  if (found) return found;
  throw new Error(`The activation "${name}" is not supported. These are: ${[...ACTIVATIONS.keys()].join(', ')}.`);
}
