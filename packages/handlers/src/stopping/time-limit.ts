import { Events, type AnyEngine, type RemovableHandle } from '@x/events';
import { combineHandles, inform } from '../attachment.ts';
import { onAnyRank } from '../ranks.ts';
import { checkOptions, checkPositive } from '../values.ts';
import { stopRun } from './stop-reason.ts';

export interface TimeLimitOptions {
  /** The wall time that a run may take from its STARTED. A resumed run gets it anew. */
  seconds: number;
}

/** Stops the run at the first iteration that ends past the limit. A Checkpoint saves that very iteration. */
export class TimeLimit {
  readonly #seconds: number;

  constructor(options: TimeLimitOptions) {
    checkOptions('TimeLimit', options, 'seconds');
    checkPositive('seconds', options.seconds);
    this.#seconds = options.seconds;
  }

  /** Limits every run of `engine`. */
  attach(engine: AnyEngine): RemovableHandle {
    let startedAt = performance.now();
    const check = (): void => {
      if (!onAnyRank(performance.now() - startedAt >= this.#seconds * 1000)) return;
      inform(
        engine,
        `Stopping at iteration ${engine.state.iteration}: the time limit of ${this.#seconds} s is reached.`,
      );
      stopRun(engine, 'time-limit');
    };
    return combineHandles(
      engine.on(Events.STARTED, () => (startedAt = performance.now()), { name: 'TimeLimit' }),
      engine.on(Events.ITERATION_COMPLETED, check, { name: 'TimeLimit' }),
    );
  }
}
