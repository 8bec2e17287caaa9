import * as tf from '@tensorflow/tfjs';
import { sameShape, sizeOf } from '@x/graph';
import { dropoutMask, normalizeChannels, normalizeRows, untaped } from '@x/tfjs-patches/internal';
import { channelsLast, range, reshape, Value } from '../core/value.ts';
import { broadcast, integer, need, number, operator, required, type Operator } from './operator.ts';

type T = tf.Tensor;

/** Normalizes over all axes from `axis` on. The mean and the inverse spread follow, if they are wanted. */
function rowNorm(
  [x, scale, shift]: [Value, Value?, Value?],
  axis: number,
  epsilon: number,
  centered: boolean,
  outputs = 1,
): T[] {
  const [outer, inner] = [x.shape.slice(0, x.axis(axis)), x.shape.slice(x.axis(axis))];
  const rows = reshape(x.tensor, [sizeOf(outer), sizeOf(inner)]);
  const fits = [scale, shift].every((weight) => !weight || sameShape(weight.shape, inner));
  const [gamma, beta] = [scale, shift].map((weight) =>
    weight && fits ? reshape(weight.tensor, [sizeOf(inner)]) : undefined,
  );
  let y = reshape(normalizeRows(rows, { centered, epsilon, gamma, beta }), x.shape);
  if (scale && !fits) y = tf.mul(y, scale.tensor);
  if (shift && !fits) y = tf.add(y, shift.tensor);
  if (outputs === 1) return [y];
  const { mean, variance } = tf.moments(rows, 1);
  return [
    y,
    ...[mean, tf.rsqrt(tf.add(variance, epsilon))].map((each) => reshape(each, [...outer, ...inner.map(() => 1)])),
  ];
}

function channelNorm(x: Value, samples: number, groups: number, gamma: T, beta: T, epsilon: number): [Value, T, T] {
  const channels = x.shape[1]!;
  need(groups > 0 && channels % groups === 0, 'the groups must divide the channels');
  const pictures = x.laidOut(channelsLast(x.rank));
  const places = reshape(pictures, [samples, pictures.size / samples / channels, channels]);
  const [y, mean, variance] = normalizeChannels(places, { groups, epsilon, gamma, beta });
  return [new Value(reshape(y, pictures.shape), channelsLast(x.rank)), mean, variance];
}

const isFrozen = ({ stored }: Value): boolean => stored instanceof tf.Variable && !stored.trainable;

const BatchNormalization = operator(
  5,
  { epsilon: 1e-5, momentum: 0.9, training_mode: 0 },
  (inputs: [Value, Value, Value, Value, Value], attrs, { training }) => {
    const [x, scale, shift, mean, variance] = inputs;
    if (!attrs.training_mode || !training || isFrozen(scale) || x.stored.size === 0) {
      const factor = tf.mul(tf.rsqrt(tf.add(variance.tensor, attrs.epsilon)), scale.tensor);
      const perChannel = (each: T): T =>
        reshape(
          each,
          x.axes.slice(x.storedAxis(1)).map((axis) => (axis === 1 ? x.shape[1]! : 1)),
        );
      return [
        x.like(
          tf.add(tf.mul(x.stored, perChannel(factor)), perChannel(tf.sub(shift.tensor, tf.mul(mean.tensor, factor)))),
        ),
        mean,
        variance,
      ];
    }
    const [y, ...found] = channelNorm(x, 1, x.shape[1]!, scale.tensor, shift.tensor, attrs.epsilon);
    const follow = ({ stored }: Value, index: number): T =>
      untaped(() => {
        const next = tf.add(
          tf.mul(stored, attrs.momentum),
          tf.mul(reshape(found[index]!, stored.shape), 1 - attrs.momentum),
        );
        if (stored instanceof tf.Variable) stored.assign(next);
        return next;
      });
    return [y, ...[mean, variance].map(follow)];
  },
  { outputs: 3, since: 9 },
);

// `stash_type` asks for at least the 32 bits that we compute in.
export const normalization: Record<string, Operator> = {
  LayerNormalization: operator(
    [2, 3],
    { axis: -1, epsilon: 1e-5, stash_type: 1 },
    (inputs: [Value, Value, Value?], { axis, epsilon }, { outputs }) => rowNorm(inputs, axis, epsilon, true, outputs),
    { outputs: 3 },
  ),
  RMSNormalization: operator(
    2,
    { axis: -1, epsilon: 1e-5, stash_type: 1 },
    (inputs: [Value, Value], { axis, epsilon }) => rowNorm(inputs, axis, epsilon, false),
  ),
  BatchNormalization,
  InstanceNormalization: operator(
    3,
    { epsilon: 1e-5 },
    ([x, scale, shift], { epsilon }) =>
      channelNorm(x, x.shape[0]!, x.shape[1]!, scale.tensor, shift.tensor, epsilon)[0],
  ),
  GroupNormalization: operator(
    3,
    { epsilon: 1e-5, num_groups: required(integer), stash_type: 1 },
    ([x, scale, shift], { epsilon, num_groups }) => {
      // In opset 18 a weight has one entry for each group.
      const perChannel = ({ tensor }: Value): T =>
        reshape(broadcast(reshape(tensor, [tensor.size, 1]), [tensor.size, x.shape[1]! / tensor.size]), [x.shape[1]!]);
      return channelNorm(x, x.shape[0]!, num_groups, perChannel(scale), perChannel(shift), epsilon)[0];
    },
  ),
  LRN: operator(
    1,
    { alpha: 1e-4, beta: 0.75, bias: 1, size: required(integer) },
    ([x], { alpha, beta, bias, size }) => {
      need(size > 0 && size <= 1024, 'the size must be from 1 to 1024');
      const squares = tf.pad(
        tf.square(x.tensor),
        x.shape.map((_, axis) => (axis === 1 ? [(size - 1) >> 1, size >> 1] : [0, 0])),
      );
      const energy = tf.addN(range(size).map((shift) => tf.slice(squares, [0, shift], x.shape.slice(0, 2))));
      return tf.mul(x.tensor, tf.pow(tf.add(tf.mul(energy, alpha / size), bias), -beta));
    },
  ),
  Dropout: operator(
    [1, 3],
    { ratio: number, seed: integer },
    ([x, ratio, mode]: [Value, Value?, Value?], attrs, { training, outputs }) => {
      const rate = training && mode?.numbers[0] ? (ratio?.numbers[0] ?? attrs.ratio ?? 0.5) : 0;
      need(rate >= 0 && rate < 1, 'the rate must be at least 0 and under 1');
      if (rate === 0) return outputs === 1 ? x : [x, broadcast(tf.scalar(true), x.shape)];
      const mask = dropoutMask(x.stored.shape, rate, attrs.seed);
      return [x.like(tf.mul(x.stored, mask)), x.like(tf.cast(mask, 'bool'))];
    },
    { outputs: 2 },
  ),
};
