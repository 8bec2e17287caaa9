import { getCommunicator } from '@x/distributed';
import { Events, type Engine } from '@x/events';
import type { Stateful } from '@x/handlers';
import { LrScheduler, OptimizerRates, ReduceLROnPlateau, type SchedulableOptimizer } from '@x/lr-handler';
import type { LrSchedulerStateDict, ReduceLROnPlateauStateDict, Schedule } from '@x/lr-handler';
import { rateFieldOf } from '@x/options';
import type { TrainStep } from '@x/tfjs-backend';
import type { StepLimit } from './step-limit.ts';
import { scoreEventOf } from './trainer-events.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';
import type { StepResult, TrainingStep } from './training-step.ts';

export type SchedulerState = LrSchedulerStateDict | ReduceLROnPlateauStateDict;
type SchedulersState = SchedulerState | { byName: Record<string, SchedulerState> };

/** One optimizer's rates, and what moves them. */
export interface Steering {
  /** Its name in the Trainer's `state`, or '' for the Trainer's own. */
  name: string;
  optimizer: SchedulableOptimizer;
  rates: OptimizerRates;
  /** The rates that the program gave it, before a schedule or a handler moved them. */
  configured: number[];
  schedule?: Schedule;
  scheduler?: LrScheduler | ReduceLROnPlateau;
  /** What the checkpoint that was resumed has of its scheduler. */
  saved?: SchedulerState;
}

/** So that an optimizer that has trained before is not taken for one that was given a new rate. */
const lastSeen = new WeakMap<object, { configured: number[]; rates: number[] }>();

/** The rates of all optimizers of a run. Its state is that of their schedulers. */
export class LearningRates implements Stateful<SchedulersState> {
  readonly all: Steering[];
  readonly #options: AnyTrainerOptions;

  constructor({ optimizer }: TrainingStep, options: AnyTrainerOptions) {
    this.#options = options;
    const inState = Object.entries(options.state ?? {}).map(([name, part]) => {
      return [name, (part as Partial<TrainStep>).optimizer ?? part] as const;
    });
    const schedules: Record<string, Schedule | undefined> =
      typeof options.schedule === 'object' ? options.schedule : { '': options.schedule };
    this.all = ([['', optimizer], ...inState] as [string, SchedulableOptimizer][])
      .filter(([name, candidate]) => {
        // A part of the state may have an `lr` without being an optimizer. A schedule under its name says that it is one.
        const isBarePart = name !== '' && candidate === (options.state?.[name] as unknown) && !schedules[name];
        return isBarePart ? rateFieldOf(candidate) === 'learningRate' : rateFieldOf(candidate) !== undefined;
      })
      .map(([name, optimizer]) => {
        return { name, optimizer, rates: new OptimizerRates(optimizer), configured: [], schedule: schedules[name] };
      });
    for (const [name, schedule] of Object.entries(options.plateau ? { '': true } : schedules)) {
      if (schedule && !this.all.some((steering) => steering.name === name)) throw this.#noOptimizer(name);
    }
    this.noteConfigured();
    for (const steering of this.all) steering.scheduler = createScheduler(steering, options);
    this.noteMoved();
  }

  get hasScheduler(): boolean {
    return this.all.some(({ scheduler }) => scheduler);
  }

  /** Takes rates that the program has set, since the last `noteMoved`, as its settings. */
  noteConfigured(): void {
    for (const steering of this.all) {
      const [seen, rates] = [lastSeen.get(steering.optimizer), steering.rates.get()];
      steering.configured = seen && String(seen.rates) === String(rates) ? seen.configured : rates;
    }
  }

  /** Takes the rates as they are now for the run's own doing. */
  noteMoved(): void {
    for (const { optimizer, configured, rates } of this.all)
      lastSeen.set(optimizer, { configured, rates: rates.get() });
  }

  /** Adds each group's rate to a row of the log. */
  addTo(row: Record<string, number>): void {
    for (const { name, rates } of this.all) {
      const prefix = name ? `lr/${name}` : 'lr';
      rates.get().forEach((rate, group) => (row[group === 0 ? prefix : `${prefix}/group${group}`] = rate));
    }
  }

  /** Completes each epoch's accumulation, counts the optimizer's steps, and moves the schedules on. */
  attach(engine: Engine<unknown, StepResult>, step: TrainingStep, limit: StepLimit): void {
    const { scheduleBy = 'epoch', state = {} } = this.#options;
    const movers = this.all.flatMap(({ name, scheduler }) => {
      if (!(scheduler instanceof LrScheduler)) return [];
      return { scheduler, own: state[name] as { updates?: number } | undefined, seen: 0 };
    });
    const countUpdate = (isUpdated: boolean): void => {
      if (isUpdated) limit.count++;
      if (scheduleBy === 'epoch') return;
      for (const mover of movers) {
        // One of several train steps may update more or less often than once in an iteration.
        const updates = mover.own?.updates ?? mover.seen + Number(isUpdated);
        for (; mover.seen < updates; mover.seen++) mover.scheduler.step();
      }
    };
    engine.on(Events.STARTED, function noteUpdates({ state: { iteration } }) {
      if (iteration === 0) limit.count = 0;
      for (const mover of movers) mover.seen = mover.own?.updates ?? 0;
    });
    engine.on(Events.ITERATION_COMPLETED, function stepSchedule({ state }) {
      countUpdate(state.output.updated !== false);
    });
    engine.on(Events.EPOCH_COMPLETED, function completeUpdates() {
      countUpdate(step.flush());
      if (scheduleBy === 'epoch') for (const { scheduler } of movers) scheduler.step();
    });
  }

  /** A handler that gives a plateau scheduler each new value of its monitor. */
  watchPlateau(engine: Engine): { remove(): void } {
    const [{ monitor }, { scheduler }] = [this.#options.plateau!, this.all[0]!];
    return engine.on(scoreEventOf(monitor), function stepPlateau({ state: { metrics } }) {
      if (!Object.hasOwn(metrics, monitor)) {
        throw new Error(`plateau watches "${monitor}", but the metrics are: ${Object.keys(metrics).join(', ')}.`);
      }
      // Rank zero's value, so that all ranks keep one rate.
      scheduler!.step(getCommunicator().allGather(metrics[monitor])[0] as number);
    });
  }

  stateDict(): SchedulersState {
    const states = this.all.flatMap(({ name, scheduler }) =>
      scheduler ? [[name, scheduler.stateDict()] as const] : [],
    );
    return states[0]![0] === '' ? states[0]![1] : { byName: Object.fromEntries(states) };
  }

  checkStateDict(state: SchedulersState): void {
    for (const steering of this.all) schedulerFor(steering, state)?.checkStateDict(stateOf(steering, state) as never);
  }

  loadStateDict(state: SchedulersState): void {
    for (const steering of this.all) {
      steering.saved = stateOf(steering, state);
      schedulerFor(steering, state)?.loadStateDict(steering.saved as never);
    }
  }

  #noOptimizer(name: string): TypeError {
    const names = this.all.map((steering) => steering.name).filter(Boolean);
    if (name === '') {
      const orByName = names.length > 0 ? ` Or give a schedule by name to any of ${names.join(', ')}.` : '';
      return new TypeError(`With a step of your own, schedule and plateau need the optimizer option.${orByName}`);
    }
    return new TypeError(`schedule.${name} is for no train step in state. Those are: ${names.join(', ') || 'none'}.`);
  }
}

const stateOf = ({ name }: Steering, state: SchedulersState): SchedulerState | undefined =>
  ('byName' in state ? state.byName : { '': state })[name];

/** The scheduler, if the saved one was of its kind. */
function schedulerFor(steering: Steering, state: SchedulersState): Steering['scheduler'] {
  const saved = stateOf(steering, state);
  return saved && 'baseLrs' in saved === steering.scheduler instanceof LrScheduler ? steering.scheduler : undefined;
}

function createScheduler(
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
