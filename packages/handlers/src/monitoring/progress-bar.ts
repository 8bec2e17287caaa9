import { getRank } from '@x/distributed';
import { anyOf, Events, type Engine, type RemovableHandle } from '@x/events';
import { combineHandles, onException } from '../attachment.ts';
import { checkOptions, checkPositive } from '../values.ts';
import { ProgressDisplay, type ProgressBarOptions } from './progress-display.ts';

/** Shows the rate, time left and metrics: a bar on a terminal, plain lines elsewhere, and one line for each epoch. */
export class ProgressBar<Output = unknown> {
  readonly #options: ProgressBarOptions<Output>;

  constructor(options: ProgressBarOptions<Output> = {}) {
    checkOptions('ProgressBar', options, 'label metrics stream lineEverySeconds');
    if (options.lineEverySeconds !== undefined) checkPositive('lineEverySeconds', options.lineEverySeconds);
    this.#options = options;
  }

  /** Shows the progress of `engine`, on rank zero alone. */
  attach(engine: Engine<unknown, Output>): RemovableHandle {
    if (getRank() !== 0) return combineHandles();
    const display = new ProgressDisplay(engine, this.#options);
    const name = 'ProgressBar';
    const beforeOthersWrite = anyOf(Events.EPOCH_COMPLETED, Events.TERMINATE, Events.INTERRUPT, Events.COMPLETED);
    return combineHandles(
      engine.on(Events.EPOCH_STARTED, () => display.startEpoch(), { name }),
      engine.on(Events.ITERATION_COMPLETED, () => display.tick(), { name }),
      engine.on(beforeOthersWrite, () => display.clear(), { name }),
      engine.on(anyOf(Events.EPOCH_COMPLETED, Events.TERMINATE), () => display.endEpoch(), { name, last: true }),
      onException(engine, () => display.clear()),
      { remove: () => display.clear() },
    );
  }
}
