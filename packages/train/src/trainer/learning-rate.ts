import { getCommunicator } from '@x/distributed';
import { Events, type Engine } from '@x/events';
import { LrScheduler, ReduceLROnPlateau } from '@x/lr-handler';
import { scoreEventOf } from './trainer-events.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';
import type { StepResult, TrainingStep } from './training-step.ts';

export type Scheduler = LrScheduler | ReduceLROnPlateau;

export function createScheduler({ optimizer }: TrainingStep, options: AnyTrainerOptions): Scheduler | undefined {
  const { schedule, plateau } = options;
  if (!schedule && !plateau) return undefined;
  if (!optimizer) throw new TypeError('With a step of your own, schedule and plateau need the optimizer option.');
  if (!plateau) return new LrScheduler(optimizer, schedule!);
  const { monitor, ...settings } = plateau;
  if (typeof monitor !== 'string') throw new TypeError("plateau needs a monitor, such as 'val/loss'.");
  if (!settings.mode && !/loss/i.test(monitor)) {
    throw new TypeError(`Say which way "${monitor}" improves: set plateau.mode to 'min' or 'max'.`);
  }
  return new ReduceLROnPlateau(optimizer, settings);
}

/** Completes each epoch's accumulation, and moves a schedule on. */
export function attachUpdates(
  engine: Engine<unknown, StepResult>,
  step: TrainingStep,
  scheduler: Scheduler | undefined,
  { scheduleBy = 'epoch' }: AnyTrainerOptions,
): void {
  const schedule = scheduler instanceof LrScheduler ? scheduler : undefined;
  if (schedule && scheduleBy === 'step') {
    engine.on(Events.ITERATION_COMPLETED, function stepSchedule({ state }) {
      if (state.output.updated !== false) schedule.step();
    });
  }
  engine.on(Events.EPOCH_COMPLETED, function completeUpdates() {
    if (step.flush() || scheduleBy === 'epoch') schedule?.step();
  });
}

/** A handler that gives a plateau scheduler each new value of its monitor. */
export function watchPlateau(engine: Engine, scheduler: ReduceLROnPlateau, monitor: string): { remove(): void } {
  return engine.on(scoreEventOf(monitor), function stepPlateau({ state: { metrics } }) {
    if (!Object.hasOwn(metrics, monitor)) {
      throw new Error(`plateau watches "${monitor}", but the metrics are: ${Object.keys(metrics).join(', ')}.`);
    }
    // Rank zero's value, so that all ranks keep one rate.
    scheduler.step(getCommunicator().allGather(metrics[monitor])[0] as number);
  });
}
