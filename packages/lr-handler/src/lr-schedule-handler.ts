import { Events, type AnyEngine, type RemovableHandle } from '@x/events';
import { BOOLEAN, optional, readOptions, show } from './option-reader.ts';
import { ReduceLROnPlateau } from './reduce-lr-on-plateau.ts';

/** What the handler drives: an `LrScheduler`, a `ReduceLROnPlateau`, or one of your own. */
export interface SteppableScheduler {
  step(...args: never[]): unknown;
  getLastLr(): readonly number[];
  readonly countsSteps?: boolean;
}

export interface LrScheduleHandlerOptions<Target extends AnyEngine = AnyEngine> {
  /** Log the rate after each step. Default: true, unless the schedule counts steps. */
  printLr?: boolean;
  /** Where to log it. Default: the engine's logger. */
  logger?: { info(message: string): void };
  /** Step after each epoch or, if false, after each iteration that updates. Default: true, unless the schedule counts steps. */
  epochLevel?: boolean;
  /** Gives the argument of the scheduler's `step`, or an array of arguments. May be async. */
  stepTransform?: (engine: Target) => unknown;
  /** In place of `stepTransform`: the name of the value in `engine.state.metrics` to step with. */
  monitor?: string;
}

/** Steps a scheduler after each epoch or iteration of an engine. */
export class LrScheduleHandler<Target extends AnyEngine = AnyEngine> {
  readonly #scheduler: SteppableScheduler;
  readonly #options: LrScheduleHandlerOptions<Target>;

  constructor(scheduler: SteppableScheduler, options: LrScheduleHandlerOptions<Target> = {}) {
    if (typeof scheduler?.step !== 'function' || typeof scheduler.getLastLr !== 'function') {
      throw new TypeError(
        `The scheduler must have step() and getLastLr(), but is ${show(scheduler)}. ` +
          'Wrap a schedule first: new LrScheduler(optimizer, schedule).',
      );
    }
    if (options?.stepTransform !== undefined && typeof options.stepTransform !== 'function') {
      throw new TypeError(`stepTransform must be a function of the engine, but is ${show(options.stepTransform)}.`);
    }
    this.#scheduler = scheduler;
    this.#options = readOptions('LrScheduleHandler', options, {
      printLr: [BOOLEAN, options?.epochLevel !== undefined || !scheduler.countsSteps],
      logger: [optional(['an object with info()', (logger) => typeof (logger as Console).info === 'function'])],
      epochLevel: [BOOLEAN, !scheduler.countsSteps],
      stepTransform: [optional(['left out if monitor is given', () => options.monitor == null])],
      monitor: [optional(["a metric's name", (name) => typeof name === 'string'])],
    });
    if (scheduler instanceof ReduceLROnPlateau && !options.stepTransform && options.monitor == null) {
      throw new TypeError("ReduceLROnPlateau needs a metric. Give the handler monitor: 'name', or a stepTransform.");
    }
  }

  attach(engine: Target): RemovableHandle {
    const event = this.#options.epochLevel ? Events.EPOCH_COMPLETED : Events.ITERATION_COMPLETED;
    return engine.on(event, () => this.#handle(engine), { name: 'LrScheduleHandler' });
  }

  #handle(engine: Target): Promise<void> | void {
    const { monitor, stepTransform, epochLevel } = this.#options;
    // While gradients accumulate, the optimizer has made no step.
    if (!epochLevel && (engine.state.output as { updated?: unknown } | undefined)?.updated === false) return;
    const input = monitor === undefined ? stepTransform?.(engine) : engine.state.metrics[monitor];
    return input instanceof Promise ? input.then((value) => this.#step(engine, value)) : this.#step(engine, input);
  }

  #step(engine: Target, input: unknown): void {
    const { monitor, printLr, logger = engine.logger } = this.#options;
    if (input === undefined && (monitor !== undefined || this.#scheduler instanceof ReduceLROnPlateau)) {
      const cause = monitor === undefined ? 'stepTransform gave no metric' : `There is no metric "${monitor}"`;
      const names = Object.keys(engine.state.metrics).join(', ') || 'none';
      throw new RangeError(
        `${cause}. The engine's metrics are: ${names}. Check the name, and attach this handler after the one that sets it.`,
      );
    }
    const args = Array.isArray(input) ? input : input === undefined ? [] : [input];
    this.#scheduler.step(...(args as never[]));
    if (printLr) logger.info(`Current learning rate: ${this.#scheduler.getLastLr()[0]}`);
  }
}
