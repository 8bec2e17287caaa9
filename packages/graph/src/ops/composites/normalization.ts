import type { Builder, Value } from '../../core/builder.ts';
import type { Composite, Three, Two } from '../definition.ts';

export interface RowNorm {
  /** Whether each row's mean is taken off first: true for layer norm, false for RMS norm. */
  centered: boolean;
  epsilon: number;
}

export interface ChannelNorm {
  /** How many runs of neighbouring channels share their statistics. */
  groups: number;
  epsilon: number;
}

const total = (b: Builder, x: Value, axes: number[]): Value => b.reshape(b.reduce('sum', x, axes), x.shape.slice(-1));

/** Large values are reduced over the places alone; groups are pooled on the small result, `[samples, 1, channels]`. */
function overGroups(b: Builder, means: Value, groups: number): Value {
  const [samples, , channels] = means.shape as [number, number, number];
  if (groups === channels) return means;
  const grouped = [samples, groups, channels / groups];
  return b.reshape(b.broadcast(b.mean(b.reshape(means, grouped), [2]), grouped), means.shape);
}

export const normalization = {
  /** Normalizes each row of a matrix, then scales and shifts each column. What the gradient needs follows. */
  rowNorm(b, [x, gamma, beta]: [...Two, Value?], { centered, epsilon }: RowNorm) {
    const deviations = centered ? b.sub(x, b.mean(x, [1])) : x;
    const inverseSpread = b.op('rsqrt', [b.add(b.mean(b.op('square', [deviations]), [1]), epsilon)]);
    const unit = b.mul(deviations, inverseSpread);
    const scaled = b.mul(unit, gamma);
    return [beta ? b.add(scaled, beta) : scaled, unit, inverseSpread];
  },
  rowNormGrad(b, [dy, unit, inverseSpread, gamma]: [...Three, Value], { centered }: RowNorm) {
    const dUnit = b.mul(dy, gamma);
    const across = b.sub(dUnit, b.mul(unit, b.mean(b.mul(dUnit, unit), [1])));
    const dx = b.mul(centered ? b.sub(across, b.mean(dUnit, [1])) : across, inverseSpread);
    return [dx, total(b, b.mul(dy, unit), [0]), total(b, dy, [0])];
  },

  /**
   * Normalizes `[samples, places, channels]` over the places and each group of channels: group norm, or batch norm with
   * the batch as one sample. What the gradient needs follows, and then the mean and the biased variance.
   */
  channelNorm(b, [x, gamma, beta]: Three, { groups, epsilon }: ChannelNorm) {
    const mean = overGroups(b, b.mean(x, [1]), groups);
    const deviations = b.sub(x, mean);
    const variance = overGroups(b, b.mean(b.op('square', [deviations]), [1]), groups);
    const inverseSpread = b.op('rsqrt', [b.add(variance, epsilon)]);
    return [b.add(b.mul(deviations, b.mul(inverseSpread, gamma)), beta), deviations, inverseSpread, mean, variance];
  },
  channelNormGrad(b, [dy, deviations, inverseSpread, gamma]: [...Three, Value], { groups }: ChannelNorm) {
    const places = dy.shape[1]!;
    const dShift = b.reduce('sum', dy, [1]);
    const dScale = b.mul(b.reduce('sum', b.mul(dy, deviations), [1]), inverseSpread);
    const pooled = (sums: Value): Value => overGroups(b, b.div(b.mul(sums, gamma), places), groups);
    const throughVariance = b.mul(deviations, b.mul(pooled(dScale), b.op('square', [inverseSpread])));
    const direct = b.mul(dy, b.mul(inverseSpread, gamma));
    const dx = b.sub(b.sub(direct, throughVariance), b.mul(pooled(dShift), inverseSpread));
    return [dx, total(b, dScale, [0, 1]), total(b, dShift, [0, 1])];
  },
} satisfies Record<string, Composite>;
