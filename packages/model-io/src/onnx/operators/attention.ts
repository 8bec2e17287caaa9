import * as tf from '@tensorflow/tfjs';
import { sameShape } from '@x/graph';
import { broadcastShapes } from '@x/graph/internal';
import { attend as attendAsOneOp } from '@x/tfjs-backend/internal';
import { checkedShape } from '../core/limits.ts';
import { range, reshape, Value } from '../core/value.ts';
import { broadcast, int, integer, iota, narrow, need, number, oneOf, operator, type Operator } from './operator.ts';
import { matMul, scaled } from './products.ts';
import { softmax } from './reductions.ts';

type T = tf.Tensor;
type Four = [number, number, number, number];

/** Attention over `[..., time, width]`, as one op. No gradient reaches the penalty. */
function attend(query: T, key: T, value: T, scale: number, penalty: T | undefined): T {
  checkedShape(query.shape.with(-1, key.shape.at(-2)!));
  // The op scales by the root of the width itself, and the exporters' constants are that, rounded.
  const isUsual = Math.abs(scale * Math.sqrt(query.shape.at(-1)!) - 1) < 1e-6;
  return attendAsOneOp(query, key, value, isUsual ? { penalty } : { penalty, scale });
}

const swapped = (x: Value): Value => x.transposed([...range(x.rank - 2), x.rank - 1, x.rank - 2]);

/**
 * What `fuse` makes of attention that is spelt out. The keys are transposed, and each of the two factors follows
 * from shapes alone. If it is `guarded`, a query that may see no key gives zeros.
 */
export const fusedAttention = operator(
  [3, 6],
  { scale: 1, axis: -1, guarded: 0 },
  ([q, k, v, mask, ...factors], attrs, context) => {
    let { scale } = attrs;
    const [query, keys] = [q, k].map((x, i) => {
      const factor = factors[i];
      if (!factor) return x;
      if (factor.stored.size !== 1 || factor.rank > x.rank) return new Value(tf.mul(x.tensor, factor.tensor));
      scale *= factor.numbers[0]!;
      return x;
    }) as [Value, Value];
    const sees =
      mask && attrs.guarded
        ? tf.notEqual(mask.rank > 0 ? tf.max(mask.tensor, -1, true) : mask.tensor, -Infinity)
        : undefined;
    const penalty = sees ? tf.where(sees, mask!.tensor, 0) : mask?.tensor;
    const scores = query.shape.with(-1, keys.shape.at(-1)!);
    const fits =
      [-1, scores.length - 1].includes(attrs.axis) &&
      [keys, v].every(({ shape }) => shape.length > 2 && sameShape(shape.slice(0, -2), scores.slice(0, -2))) &&
      sameShape(broadcastShapes(scores, mask?.shape ?? []), scores);
    const spelt = (): T => {
      const sums = new Value(tf.add(scaled(matMul(query, keys), scale), penalty ?? 0));
      return matMul(softmax('softmax', sums, attrs.axis, context.opset), v);
    };
    const y = fits ? attend(query.tensor, swapped(keys).tensor, v.tensor, scale, penalty) : spelt();
    return sees ? tf.mul(y, tf.cast(sees, 'float32')) : y;
  },
);

/** As `[batch, heads, time, width]`. */
function withHeads(x: Value, heads: number | undefined): T {
  if (x.rank === 4) return x.tensor;
  need(x.rank === 3 && heads, 'an input must have 4 axes, or 3 and a number of heads');
  return tf.transpose(reshape(x.tensor, [x.shape[0]!, x.shape[1]!, heads, x.shape[2]! / heads]), [0, 2, 1, 3]);
}

const likeInput = (y: T, x: Value): T =>
  x.rank === 4 ? y : reshape(tf.transpose(y, [0, 2, 1, 3]), [y.shape[0]!, y.shape[2]!, y.shape[1]! * y.shape[3]!]);

const hiding = (isSeen: T): T => tf.where(isSeen, 0, -Infinity);

const Attention = operator(
  [3, 7],
  {
    is_causal: 0,
    q_num_heads: integer,
    kv_num_heads: integer,
    qk_matmul_output_mode: oneOf(0, 1, 2, 3),
    scale: number,
    softcap: 0,
    softmax_precision: integer,
  },
  ([q, k, v, mask, pastKey, pastValue, lengths], attrs, { outputs }) => {
    const query = withHeads(q, attrs.q_num_heads);
    const [batch, heads, time, width] = query.shape as Four;
    const present = [k, v].map((x, i) => {
      const [past, now] = [[pastKey, pastValue][i], withHeads(x, attrs.kv_num_heads)];
      return past ? tf.concat([past.tensor, now], 2) : now;
    });
    const [key, value] = present.map((x) => {
      const [, own, keys, size] = x.shape as Four;
      return own === heads
        ? x
        : reshape(broadcast(tf.expandDims(x, 2), [batch, own, heads / own, keys, size]), [batch, heads, keys, size]);
    }) as [T, T];
    const keys = key.shape[2]!;
    const penalties: T[] = [];
    if (mask) {
      const given = mask.stored.dtype === 'bool' ? hiding(mask.tensor) : tf.cast(mask.tensor, 'float32');
      const missing = keys - (mask.shape.at(-1) ?? keys);
      penalties.push(
        missing > 0
          ? tf.pad(
              given,
              mask.shape.map((_, axis) => [0, axis === mask.rank - 1 ? missing : 0]),
              -Infinity,
            )
          : given,
      );
    }
    const filled = lengths && reshape(lengths.tensor, [batch, 1, 1, 1]);
    if (attrs.is_causal) {
      // The queries are the newest of a cache's entries.
      const earlier = filled && !pastKey ? tf.sub(filled, int(time)) : int(pastKey?.shape[2] ?? 0);
      penalties.push(hiding(tf.lessEqual(iota(keys), tf.add(iota(time, 0, 2), earlier))));
    }
    if (filled) penalties.push(hiding(tf.less(iota(keys), filled)));
    const penalty = penalties.length > 0 ? penalties.reduce((a, b) => tf.add(a, b)) : undefined;
    const sees = penalty && (mask || lengths) && tf.notEqual(tf.max(penalty, -1, true), -Infinity);
    const safe = sees ? tf.where(sees, penalty, 0) : penalty;
    const finish = (y: T): T => likeInput(sees ? tf.mul(y, tf.cast(sees, 'float32')) : y, q);
    const scale = attrs.scale ?? width ** -0.5;
    // A mask of floats may be learned.
    if (outputs < 4 && !attrs.softcap && mask?.stored.dtype !== 'float32')
      return [finish(attend(query, key, value, scale, safe)), ...present];

    const scores = scaled(matMul(new Value(query), swapped(new Value(key))), scale);
    const capped = attrs.softcap ? tf.mul(tf.tanh(tf.div(scores, attrs.softcap)), attrs.softcap) : scores;
    const weights = tf.softmax(tf.add(capped, safe ?? 0));
    const stages = [
      scores,
      capped,
      tf.add(capped, penalty ?? 0),
      sees ? tf.mul(weights, tf.cast(sees, 'float32')) : weights,
    ];
    return [finish(tf.matMul(weights, value)), ...present, stages[attrs.qk_matmul_output_mode]!];
  },
  { outputs: 4 },
);

const RotaryEmbedding = operator(
  [3, 4],
  { interleaved: 0, num_heads: 0, rotary_embedding_dim: 0 },
  ([x, cosines, sines, positions], attrs) => {
    const heads = withHeads(x, attrs.num_heads);
    const [outer, width] = [heads.shape.slice(0, 3), heads.shape[3]!];
    const half = (attrs.rotary_embedding_dim || width) / 2;
    need(Number.isInteger(half) && half > 0 && 2 * half <= width, 'it turns an even number of the features');
    const [cos, sin] = [cosines, sines].map(({ tensor }) =>
      narrow(tf.expandDims(positions ? tf.gather(tensor, positions.tensor) : tensor, 1), 3, 0, half),
    ) as [T, T];
    const pairs = attrs.interleaved ? 4 : 3;
    const [real, imaginary] = tf.unstack(
      reshape(narrow(heads, 3, 0, 2 * half), [...outer, ...(attrs.interleaved ? [half, 2] : [2, half])]),
      pairs,
    ) as [T, T];
    const parts = [
      tf.sub(tf.mul(real, cos), tf.mul(imaginary, sin)),
      tf.add(tf.mul(real, sin), tf.mul(imaginary, cos)),
    ];
    const turned = reshape(tf.stack(parts, pairs), [...outer, 2 * half]);
    return likeInput(
      2 * half === width ? turned : tf.concat([turned, narrow(heads, 3, 2 * half, width - 2 * half)], 3),
      x,
    );
  },
);

export const attention: Record<string, Operator> = { Attention, RotaryEmbedding };
