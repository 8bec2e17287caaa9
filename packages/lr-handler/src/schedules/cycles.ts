import { BOOLEAN, FRACTION, integerFrom, NOT_NEGATIVE, oneOf, POSITIVE, readOptions } from '../option-reader.ts';
import { cosineBetween, linearBetween, spanningSteps, type Schedule } from './schedule.ts';

/** Moves the rate up and down between two bounds. The optimizer's own rate plays no part. */
export function cyclicLR(options: {
  /** The rate at the start of each cycle. */
  baseLr: number;
  /** The rate at the peak, before `mode` scales it. */
  maxLr: number;
  /** Steps on the way up. Default: 2000. */
  stepSizeUp?: number;
  /** Steps on the way down. Default: `stepSizeUp`. */
  stepSizeDown?: number;
  /** The height stays (default), halves with each cycle, or shrinks by `gamma` with each step. */
  mode?: 'triangular' | 'triangular2' | 'exp_range';
  /** For `'exp_range'`. Default: 1. */
  gamma?: number;
}): Schedule {
  const { baseLr, maxLr, stepSizeUp, stepSizeDown, mode, gamma } = readOptions('cyclicLR', options, {
    baseLr: [NOT_NEGATIVE],
    maxLr: [NOT_NEGATIVE],
    stepSizeUp: [POSITIVE, 2000],
    stepSizeDown: [NOT_NEGATIVE, options?.stepSizeUp ?? 2000],
    mode: [oneOf('triangular', 'triangular2', 'exp_range'), 'triangular'],
    gamma: [NOT_NEGATIVE, 1],
  });
  const period = stepSizeUp + stepSizeDown;
  return spanningSteps(period, (step) => {
    const position = step % period;
    const height = position <= stepSizeUp ? position / stepSizeUp : (period - position) / stepSizeDown;
    const scale = { triangular: 1, triangular2: 0.5 ** Math.floor(step / period), exp_range: gamma ** step }[mode];
    return linearBetween(baseLr, maxLr, height * scale);
  });
}

/** Rises to `maxLr`, falls far below where it began, and stays there. The optimizer's own rate plays no part. */
export function oneCycleLR(options: {
  /** The rate at the peak. */
  maxLr: number;
  /** The lowest rate is reached at step `totalSteps - 1`. */
  totalSteps: number;
  /** The share of the steps spent rising. Default: 0.3. */
  pctStart?: number;
  /** The shape of each phase. Default: `'cos'`. */
  annealStrategy?: 'cos' | 'linear';
  /** The first rate is `maxLr / divFactor`. Default: 25. */
  divFactor?: number;
  /** The last rate is the first divided by this. Default: 10,000. */
  finalDivFactor?: number;
  /** Fall back to the first rate as fast as it rose, before the final descent. Default: false. */
  threePhase?: boolean;
}): Schedule {
  const { maxLr, totalSteps, pctStart, annealStrategy, divFactor, finalDivFactor, threePhase } = readOptions(
    'oneCycleLR',
    options,
    {
      maxLr: [NOT_NEGATIVE],
      totalSteps: [integerFrom(1)],
      pctStart: [FRACTION, 0.3],
      annealStrategy: [oneOf('cos', 'linear'), 'cos'],
      divFactor: [POSITIVE, 25],
      finalDivFactor: [POSITIVE, 1e4],
      threePhase: [BOOLEAN, false],
    },
  );
  const between = annealStrategy === 'cos' ? cosineBetween : linearBetween;
  const [firstLr, peak] = [maxLr / divFactor, pctStart * totalSteps - 1];
  const knots = [
    { at: 0, lr: firstLr },
    { at: peak, lr: maxLr },
    ...(threePhase ? [{ at: 2 * peak, lr: firstLr }] : []),
    { at: totalSteps - 1, lr: firstLr / finalDivFactor },
  ];
  return spanningSteps(totalSteps, (step) => {
    const held = Math.min(step, totalSteps - 1);
    const index = knots.findIndex(({ at }, index) => index > 0 && held <= at);
    const [from, to] = [knots[index - 1]!, knots[index]!];
    return to.at === from.at ? to.lr : between(from.lr, to.lr, (held - from.at) / (to.at - from.at));
  });
}
