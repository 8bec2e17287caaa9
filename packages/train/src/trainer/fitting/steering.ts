import { LrScheduler, ReduceLROnPlateau, type SchedulableOptimizer } from '@x/lr-handler';
import type { LrSchedulerStateDict, ReduceLROnPlateauStateDict, Schedule } from '@x/lr-handler';
import { OptimizerRates } from '@x/lr-handler/internal';
import { rateFieldOf } from '@x/options';
import type { TrainStep } from '@x/tfjs-backend';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

export type SchedulerState = LrSchedulerStateDict | ReduceLROnPlateauStateDict;

/** One optimizer's rates, and what moves them. */
export interface Steering {
  /** Its name in the Trainer's `state`, or '' for the Trainer's own. */
  name: string;
  optimizer: SchedulableOptimizer;
  rates: OptimizerRates;
  /** The rates that the program gave it, before a schedule or a handler moved them. */
  configured: number[];
  schedule?: Schedule;
  /** What moves the schedule on. */
  unit: 'epoch' | 'step';
  scheduler?: LrScheduler | ReduceLROnPlateau;
  /** What the checkpoint that was resumed has of its scheduler. */
  saved?: SchedulerState;
}

/** The Trainer's own optimizer, if it has one, and then those in its `state`, each with its schedule. */
export function findOptimizers(own: SchedulableOptimizer | undefined, options: AnyTrainerOptions): Steering[] {
  const { schedule, plateau, state = {} } = options;
  const schedules: Record<string, Schedule | undefined> =
    schedule && typeof schedule === 'object' ? schedule : { '': schedule };
  const found: Steering[] = [];
  function add(name: string, candidate: unknown): void {
    if (!rateFieldOf(candidate)) return;
    const optimizer = candidate as SchedulableOptimizer;
    const unit = options.scheduleBy ?? (schedules[name]?.countsSteps ? 'step' : 'epoch');
    found.push({
      name,
      optimizer,
      rates: new OptimizerRates(optimizer),
      configured: [],
      schedule: schedules[name],
      unit,
    });
  }

  add('', own);
  for (const [name, part] of Object.entries(state)) {
    const { optimizer } = part as Partial<TrainStep>;
    if (optimizer) add(name, optimizer);
    // A part may have an `lr` without being an optimizer. A schedule under its name says that it is one.
    else if (schedules[name] || rateFieldOf(part) === 'learningRate') add(name, part);
  }
  const names = found.map(({ name }) => name);
  const steered = plateau ? [''] : Object.keys(schedules).filter((name) => schedules[name]);
  const missing = steered.find((name) => !names.includes(name));
  if (missing !== undefined) throw noOptimizer(missing, names.filter(Boolean));
  return found;
}

function noOptimizer(name: string, inState: string[]): TypeError {
  const listed = inState.join(', ');
  if (name) return new TypeError(`schedule.${name} is for no train step in state. Those are: ${listed || 'none'}.`);
  const orByName = listed && ` Or give a schedule by name to any of ${listed}.`;
  return new TypeError(`With a step of your own, schedule and plateau need the optimizer option.${orByName}`);
}

export function createScheduler(
  { name, optimizer, schedule }: Steering,
  { plateau }: AnyTrainerOptions,
): Steering['scheduler'] {
  if (schedule) return new LrScheduler(optimizer, schedule);
  if (!plateau || name !== '') return undefined;
  const { monitor, ...settings } = plateau;
  if (typeof monitor !== 'string') throw new TypeError("plateau needs a monitor, such as 'val/loss'.");
  if (!settings.mode && !/loss/i.test(monitor)) {
    throw new TypeError(`Say which way "${monitor}" improves: set plateau.mode to 'min' or 'max'.`);
  }
  return new ReduceLROnPlateau(optimizer, settings);
}
