import { arrayOf, FRACTION, integerFrom, NOT_NEGATIVE, readOptions, show } from '../option-reader.ts';
import { linearBetween, spanning, type Schedule } from './schedule.ts';

/** Multiplies the rate by `gamma` every `stepSize` steps. */
export function stepLR(options: {
  /** Steps between two decays. */
  stepSize: number;
  /** Default: 0.1. */
  gamma?: number;
}): Schedule {
  const { stepSize, gamma } = readOptions('stepLR', options, {
    stepSize: [integerFrom(1)],
    gamma: [NOT_NEGATIVE, 0.1],
  });
  return spanning(stepSize, (step, baseLr) => baseLr * gamma ** Math.floor(step / stepSize));
}

/** Multiplies the rate by `gamma` at each milestone. */
export function multiStepLR(options: {
  /** Steps, in any order. One that is listed twice counts twice. */
  milestones: readonly number[];
  /** Default: 0.1. */
  gamma?: number;
}): Schedule {
  const { milestones, gamma } = readOptions('multiStepLR', options, {
    milestones: [arrayOf(integerFrom(0))],
    gamma: [NOT_NEGATIVE, 0.1],
  });
  return spanning(
    milestones.reduce((a, b) => Math.max(a, b), 0),
    (step, baseLr) => baseLr * gamma ** milestones.filter((milestone) => milestone <= step).length,
  );
}

/** Multiplies the rate by `gamma` at every step. */
export function exponentialLR(options: {
  /** The factor for one step. */
  gamma: number;
}): Schedule {
  const { gamma } = readOptions('exponentialLR', options, { gamma: [NOT_NEGATIVE] });
  return (step, baseLr) => baseLr * gamma ** step;
}

/** Moves a factor of the rate in a straight line, then holds it. The usual warm-up. */
export function linearLR(
  options: {
    /** The factor at step 0. Default: 1/3. */
    startFactor?: number;
    /** The factor from `totalIters` on. Default: 1. */
    endFactor?: number;
    /** Default: 5. */
    totalIters?: number;
  } = {},
): Schedule {
  const { startFactor, endFactor, totalIters } = readOptions('linearLR', options, {
    startFactor: [FRACTION, 1 / 3],
    endFactor: [FRACTION, 1],
    totalIters: [integerFrom(1), 5],
  });
  return spanning(
    totalIters,
    (step, baseLr) => baseLr * linearBetween(startFactor, endFactor, Math.min(step / totalIters, 1)),
  );
}

/** Multiplies the rate by `factor` until step `totalIters`. */
export function constantLR(
  options: {
    /** Default: 1/3. */
    factor?: number;
    /** The first step at the full rate. Default: 5. */
    totalIters?: number;
  } = {},
): Schedule {
  const { factor, totalIters } = readOptions('constantLR', options, {
    factor: [FRACTION, 1 / 3],
    totalIters: [integerFrom(0), 5],
  });
  return spanning(totalIters, (step, baseLr) => (step < totalIters ? baseLr * factor : baseLr));
}

/** Takes the rate down to 0 along `(1 - step / totalIters) ** power`. */
export function polynomialLR(
  options: {
    /** The step at which the rate reaches 0. Default: 5. */
    totalIters?: number;
    /** Default: 1. */
    power?: number;
  } = {},
): Schedule {
  const { totalIters, power } = readOptions('polynomialLR', options, {
    totalIters: [integerFrom(1), 5],
    power: [NOT_NEGATIVE, 1],
  });
  return spanning(totalIters, (step, baseLr) => baseLr * (1 - Math.min(step / totalIters, 1)) ** power);
}

type Factor = (step: number) => number;

/** Multiplies the rate by a plain function of the step, given alone or, as in PyTorch, as `{ lrLambda }`. */
export function lambdaLR(factor: Factor | { lrLambda: Factor }): Schedule {
  const lrLambda = typeof factor === 'function' ? factor : factor?.lrLambda;
  if (typeof lrLambda !== 'function') {
    throw new TypeError(`lambdaLR takes a function from the step to a factor, but got ${show(factor)}.`);
  }
  return (step, baseLr) => baseLr * lrLambda(step);
}
