import { FRACTION, integerFrom, NOT_NEGATIVE, POSITIVE, readOptions } from '../option-reader.ts';
import { cosineBetween, linearBetween, spanning, spanningSteps, type Schedule } from './schedule.ts';

/** Follows a cosine from the initial rate down to `etaMin`. Past `tMax` it rises again, as in PyTorch. */
export function cosineAnnealingLR(options: {
  /** The step at which the rate is lowest. */
  tMax: number;
  /** The lowest rate. Default: 0. */
  etaMin?: number;
}): Schedule {
  const { tMax, etaMin } = readOptions('cosineAnnealingLR', options, { tMax: [POSITIVE], etaMin: [NOT_NEGATIVE, 0] });
  return spanning(tMax, (step, baseLr) => cosineBetween(baseLr, etaMin, step / tMax));
}

/** Follows a cosine down towards `etaMin`, and jumps back to the initial rate at the end of each period. */
export function cosineAnnealingWarmRestarts(options: {
  /** Steps in the first period. */
  t0: number;
  /** Each period is this many times as long as the one before. Default: 1. */
  tMult?: number;
  /** The lowest rate. Default: 0. */
  etaMin?: number;
}): Schedule {
  const { t0, tMult, etaMin } = readOptions('cosineAnnealingWarmRestarts', options, {
    t0: [integerFrom(1)],
    tMult: [integerFrom(1), 1],
    etaMin: [NOT_NEGATIVE, 0],
  });
  return spanning(t0, (step, baseLr) => {
    let [position, period] = [tMult === 1 ? step % t0 : step, t0];
    // Subtraction is exact where a logarithm would misplace some restarts.
    for (; position >= period; period *= tMult) position -= period;
    return cosineBetween(baseLr, etaMin, position / period);
  });
}

/** MONAI's schedule: a linear warm-up, then a cosine. Past `tTotal` it holds its last rate. */
export function warmupCosineSchedule(options: {
  /** Steps of warm-up. */
  warmupSteps: number;
  /** Steps in all, the warm-up included. */
  tTotal: number;
  /** A floor for the rate after the warm-up. Default: 0. */
  endLr?: number;
  /** Cosine waves after the warm-up. Default: 0.5, which only falls. */
  cycles?: number;
  /** The factor of the rate at step 0. Default: 0. */
  warmupMultiplier?: number;
}): Schedule {
  const { warmupSteps, tTotal, endLr, cycles, warmupMultiplier } = readOptions('warmupCosineSchedule', options, {
    warmupSteps: [NOT_NEGATIVE],
    tTotal: [POSITIVE],
    endLr: [NOT_NEGATIVE, 0],
    cycles: [NOT_NEGATIVE, 0.5],
    warmupMultiplier: [FRACTION, 0],
  });
  const warmup = Math.min(warmupSteps, tTotal);
  return spanningSteps(tTotal, (step, baseLr) => {
    if (step < warmup) return baseLr * linearBetween(warmupMultiplier, 1, step / Math.max(1, warmup));
    const progress = Math.min((step - warmup) / Math.max(1, tTotal - warmup), 1);
    return Math.max(endLr, cosineBetween(baseLr, 0, 2 * cycles * progress));
  });
}
