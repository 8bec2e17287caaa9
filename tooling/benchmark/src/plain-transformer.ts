import type { Tensor, Variable } from '@tensorflow/tfjs';
import { getRuntime, type FunctionModel } from '@x/train';
import type { Sizes } from './models.ts';

const HEADS = 4;

type Part = (x: Tensor) => Tensor;

/** The transformer of models.ts in TensorFlow.js's ops, with no layer. */
export function plainTransformer({ shape: [length = 0], width, depth, tokens, classes }: Sizes): FunctionModel {
  const { tf } = getRuntime();
  const variables: Variable[] = [];
  const weight = (initial: Tensor): Variable => variables[variables.push(tf.variable(initial)) - 1]!;
  const random = (...shape: number[]): Variable => weight(tf.randomNormal(shape, 0, 0.02));

  function dense(from: number, to: number): Part {
    const [kernel, bias] = [random(from, to), weight(tf.zeros([to]))];
    return (x) => tf.add(tf.matMul(x, kernel), bias);
  }

  function norm(): Part {
    const [gain, offset] = [weight(tf.ones([width])), weight(tf.zeros([width]))];
    return (x) => {
      const { mean, variance } = tf.moments(x, -1, true);
      return tf.add(tf.mul(tf.mul(tf.sub(x, mean), tf.rsqrt(tf.add(variance, 1e-5))), gain), offset);
    };
  }

  const positions = tf.range(0, length);
  const future = tf.mul(tf.cast(tf.greater(positions, tf.expandDims(positions, 1)), 'float32'), -1e9);
  const gelu: Part = (x) => tf.mul(tf.mul(x, 0.5), tf.add(1, tf.erf(tf.mul(x, Math.SQRT1_2))));

  function attend(qkv: Tensor, drop: Part): Tensor {
    const heads = tf.transpose(tf.reshape(qkv, [-1, length, 3, HEADS, width / HEADS]), [2, 0, 3, 1, 4]);
    const [query, key, value] = tf.unstack(heads);
    const scores = tf.add(tf.mul(tf.matMul(query!, key!, false, true), (width / HEADS) ** -0.5), future);
    return tf.reshape(tf.transpose(tf.matMul(drop(tf.softmax(scores)), value!), [0, 2, 1, 3]), [-1, width]);
  }

  const [table, places] = [random(tokens!, width), random(length, width)];
  const blocks = Array.from({ length: depth! }, () => {
    const [first, qkv, mix] = [norm(), dense(width, 3 * width), dense(width, width)];
    const [second, up, down] = [norm(), dense(width, 4 * width), dense(4 * width, width)];
    return (x: Tensor, drop: Part): Tensor => {
      const mixed = tf.add(x, drop(mix(attend(qkv(first(x)), drop))));
      return tf.add(mixed, drop(down(drop(gelu(up(second(mixed)))))));
    };
  });
  const [last, head] = [norm(), dense(width, classes)];
  return {
    variables,
    forward(x, { training }) {
      const drop: Part = (input) => (training ? tf.dropout(input, 0.1) : input);
      const embedded = tf.reshape(tf.add(tf.gather(table, x), places), [-1, width]);
      const features = blocks.reduce((input, block) => block(input, drop), embedded);
      return tf.reshape(head(last(features)), [-1, length, classes]);
    },
  };
}
