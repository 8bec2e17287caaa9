import { anyOf, Events, type Engine } from '@x/events';
import type { Attachable } from './stopping.ts';
import type { StepResult, TrainingStep } from './training-step.ts';

/** Counts a run's optimizer steps, and ends the run at `max` of them. */
export class StepLimit implements Attachable {
  count = 0;
  max = Infinity;
  readonly #engine: Engine<unknown, StepResult>;

  constructor(engine: Engine<unknown, StepResult>) {
    this.#engine = engine;
  }

  get isReached(): boolean {
    return this.count >= this.max;
  }

  /** A limit that falls on an epoch's last batch lets that epoch complete. */
  get cutsEpoch(): boolean {
    const { epochIteration, epochLength } = this.#engine.state;
    return this.isReached && epochIteration !== epochLength;
  }

  stateDict(): number {
    return this.count;
  }

  loadStateDict(count: number): void {
    this.count = count;
  }

  /** Counts from now on. Each epoch's end completes the step's accumulation, which is one more. */
  countStepsOf(step: TrainingStep): void {
    const countStep = (isUpdated: boolean): void => void (this.count += Number(isUpdated));
    const name = { name: 'countSteps' };
    this.#engine.on(Events.STARTED, ({ state }) => state.iteration === 0 && (this.count = 0), name);
    this.#engine.on(Events.ITERATION_COMPLETED, ({ state }) => countStep(state.output.updated !== false), name);
    this.#engine.on(Events.EPOCH_COMPLETED, () => countStep(step.flush()), name);
  }

  attach(engine: Engine): { remove(): void } {
    // A run that was resumed inside an epoch counts that epoch only once it has started it again.
    const insideEpoch = anyOf(Events.EPOCH_STARTED, Events.ITERATION_COMPLETED);
    const name = { name: 'StepLimit' };
    const handles = [
      engine.on(Events.STARTED, ({ state }) => this.isReached && !state.epochIteration && engine.terminate(), name),
      engine.on(insideEpoch, () => this.cutsEpoch && engine.terminate(), name),
      engine.on(Events.EPOCH_COMPLETED, () => this.isReached && engine.terminate(), name),
    ];
    return { remove: () => handles.forEach((handle) => handle.remove()) };
  }
}
