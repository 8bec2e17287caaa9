import type { AnyTrainerOptions, FitOptions } from '../common/trainer-options.ts';
import type { Steering } from './steering.ts';

/** Shorter schedules may well be in epochs, for a run that is trained in stages. */
const LEAST_SPAN = 20;

/** Refuses a schedule that would move on by epoch only by default, though its size is that of a count of steps. */
export function checkScheduleUnit(
  { name, schedule, unit }: Steering,
  { scheduleBy, accumulate = 1 }: AnyTrainerOptions,
  { maxEpochs = Infinity, maxSteps = Infinity }: Partial<FitOptions>,
  epochLength: number | undefined,
): void {
  const span = schedule?.span;
  if (scheduleBy !== undefined || unit === 'step' || span === undefined) return;
  const stepsPerEpoch = Math.ceil((epochLength ?? NaN) / accumulate);
  const epochs = Math.min(maxEpochs, Math.ceil(maxSteps / stepsPerEpoch) || Infinity);
  const steps = Math.min(maxSteps, maxEpochs * stepsPerEpoch || Infinity);
  const fitsSteps = Math.abs(span - steps) <= 1 && steps > 2 * epochs;
  // Whether the size is nearer to the run's steps than to its epochs, by ratio.
  const isFarTooLong =
    stepsPerEpoch !== 1 &&
    span >= LEAST_SPAN &&
    span > epochs * Math.min(5, Math.max(2, Math.sqrt(stepsPerEpoch || 25)));
  if (!fitsSteps && !isFarTooLong && !(span === maxSteps && !epochLength)) return;
  throw new Error(
    `The schedule${name && ` of ${name}`} is sized for ${span} steps, but it would take one step for each epoch` +
      `${epochs < Infinity ? `, and this run has ${epochs}` : ''}. To count optimizer steps, set scheduleBy: 'step'. ` +
      "If epochs are meant, set scheduleBy: 'epoch'.",
  );
}
