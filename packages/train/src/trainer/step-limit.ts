import { anyOf, Events, type Engine } from '@x/events';
import type { Attachable } from './stopping.ts';

/** Counts a run's optimizer steps, and ends the run at `max` of them. */
export class StepLimit implements Attachable {
  count = 0;
  max = Infinity;
  readonly #engine: Engine;

  constructor(engine: Engine) {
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
