import { getCommunicator } from '@x/distributed';
import { anyOf, Events, type Engine } from '@x/events';
import type { Stateful } from '@x/handlers';
import { LrScheduler } from '@x/lr-handler';
import type { TrainStep } from '@x/tfjs-backend';
import { scoreEventOf } from '../common/trainer-events.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';
import { createScheduler, findOptimizers, type SchedulerState, type Steering } from './steering.ts';
import type { StepLimit } from './step-limit.ts';
import type { TrainingStep } from './training-step.ts';

type SchedulersState = SchedulerState | { byName: Record<string, SchedulerState> };

/** So that an optimizer that has trained before is not taken for one that was given a new rate. */
const lastSeen = new WeakMap<object, { configured: number[]; rates: number[] }>();

/** The rates of all optimizers of a run. Its state is that of their schedulers. */
export class LearningRates implements Stateful<SchedulersState> {
  readonly all: Steering[];
  readonly #options: AnyTrainerOptions;

  constructor({ optimizer }: TrainingStep, options: AnyTrainerOptions) {
    this.#options = options;
    this.all = findOptimizers(optimizer, options);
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

  /** Moves the schedules on, after each epoch or after each optimizer step. */
  attach(engine: Engine, limit: StepLimit): void {
    const { state = {} } = this.#options;
    const handler = { name: 'stepSchedule' };
    for (const { name, scheduler, unit } of this.all) {
      if (!(scheduler instanceof LrScheduler)) continue;
      if (unit === 'epoch') {
        engine.on(Events.EPOCH_COMPLETED, () => scheduler.step(), handler);
        continue;
      }
      // One of several train steps may update more or less often than once in an iteration.
      const countUpdates = (): number => (state[name] as Partial<TrainStep> | undefined)?.updates ?? limit.count;
      let followed = 0;
      const follow = (): void => {
        for (const updates = countUpdates(); followed < updates; followed++) scheduler.step();
      };
      engine.on(Events.STARTED, () => void (followed = countUpdates()), handler);
      engine.on(anyOf(Events.ITERATION_COMPLETED, Events.EPOCH_COMPLETED), follow, handler);
    }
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
    const byName = Object.fromEntries(states);
    return (states.length === 1 && byName['']) || { byName };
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
}

const stateOf = ({ name }: Steering, state: SchedulersState): SchedulerState | undefined =>
  ('byName' in state ? state.byName : { '': state })[name];

/** The scheduler, if the saved one was of its kind. */
function schedulerFor(steering: Steering, state: SchedulersState): Steering['scheduler'] {
  const saved = stateOf(steering, state);
  if (!saved) return undefined;
  const [wasSchedule, isSchedule] = ['baseLrs' in saved, steering.scheduler instanceof LrScheduler];
  return wasSchedule === isSchedule ? steering.scheduler : undefined;
}
