import { arrayOf, integerFrom, readOptions, type Rule } from '../option-reader.ts';
import { spanning, spanningSteps, type Schedule } from './schedule.ts';

const SCHEDULES: Rule = [
  'a non-empty array of schedules, such as [linearLR(), stepLR({ stepSize: 10 })]',
  (value) => Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'function'),
];

/** The parts of a schedule all move at one pace, so one that counts steps decides for the others. */
const spanningLike = (parts: readonly Schedule[]): typeof spanning =>
  parts.some(({ countsSteps }) => countsSteps) ? spanningSteps : spanning;

/** One schedule after another. Each starts at its own step 0, from the initial rate. */
export function sequentialLR(options: {
  /** The schedules, in order. */
  schedulers: readonly Schedule[];
  /** The rising steps at which the second and later schedules take over. */
  milestones: readonly number[];
}): Schedule {
  const { schedulers, milestones } = readOptions('sequentialLR', options, {
    schedulers: [SCHEDULES],
    milestones: [arrayOf(integerFrom(0))],
  });
  if (milestones.length !== schedulers.length - 1) {
    throw new RangeError(
      `sequentialLR: ${schedulers.length} schedulers need ${schedulers.length - 1} milestones, but got ${milestones.length}.`,
    );
  }
  if (milestones.some((milestone, index) => milestone < (milestones[index - 1] ?? 0))) {
    throw new RangeError(`sequentialLR: milestones must be in rising order, but are ${milestones.join(', ')}.`);
  }
  const starts = [0, ...milestones];
  return spanningLike(schedulers)(starts.at(-1)! + (schedulers.at(-1)!.span ?? 0), (step, baseLr) => {
    const index = starts.findLastIndex((start) => start <= step);
    return schedulers[index]!(step - starts[index]!, baseLr);
  });
}

/** Several schedules at once: each takes the rate from the one before as its initial rate, so factors multiply. */
export function chainedScheduler(options: {
  /** The schedules, in the order in which they apply. */
  schedulers: readonly Schedule[];
}): Schedule {
  const { schedulers } = readOptions('chainedScheduler', options, { schedulers: [SCHEDULES] });
  return spanningLike(schedulers)(Math.max(...schedulers.map(({ span = 0 }) => span)), (step, baseLr) =>
    schedulers.reduce((lr, schedule) => schedule(step, lr), baseLr),
  );
}
