import { Events } from '../events/events.ts';
import { IterationLoop } from './iteration-loop.ts';
import type { EpochEnd, LoopContext } from './loop-context.ts';
import { yieldIfDue } from './time-slice.ts';

/** One run, from STARTED to its end. An interrupt suspends it, so it may span several calls of `engine.run`. */
export class Run {
  status: 'starting' | 'running' | 'interrupted' | 'ended' = 'starting';
  readonly #context: LoopContext;
  readonly #iterations: IterationLoop;
  #settle!: { resolve: () => void; reject: (error: unknown) => void };
  #wake: (() => void) | undefined;
  /** Moved forward by the time spent interrupted. */
  #clockStart = performance.now();
  /** The error in flight has had its turn with the EXCEPTION_RAISED handlers, or is not theirs to handle. */
  #fatal = false;
  #warnedDry = false;

  constructor(context: LoopContext) {
    this.#context = context;
    this.#iterations = new IterationLoop(context, () => this.#obey(true));
  }

  /** Starts or resumes. Settles at the next interrupt or at the end. */
  proceed(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
      if (this.#wake) return this.#wake();
      this.#runAndRelease().then(
        () => this.#settle.resolve(),
        (error) => this.#settle.reject(error),
      );
    });
  }

  /** Gives up an interrupted run. */
  abandon(): void {
    const { feed, scope, engine } = this.#context;
    this.status = 'ended';
    feed.close(false).catch((error) => engine.logger.warn(`Closing the data's iterator failed: ${error}`));
    scope?.close();
  }

  async #runAndRelease(): Promise<void> {
    const { state, progress, feed, scope } = this.#context;
    try {
      await this.#runEpochs();
      // A one-shot iterator stays open for as long as a later run could continue with it.
      await feed.close(progress.epochOpen && state.epoch === state.maxEpochs);
    } catch (error) {
      if (progress.origin === 'run') progress.origin = 'failed';
      try {
        await this.#offer(error);
      } finally {
        // The run's own error matters more than one from closing.
        await feed.close(true).catch(() => {});
      }
    } finally {
      this.status = 'ended';
      scope?.close();
    }
  }

  async #runEpochs(): Promise<void> {
    const { state, progress } = this.#context;
    state.times.EPOCH_COMPLETED = state.times.COMPLETED = 0;
    progress.unfinished = true;
    await this.#fire(Events.STARTED);
    this.status = 'running';

    let terminated = (await this.#betweenIterations(false)) === 'terminated';
    while (!terminated && state.epoch < (state.maxEpochs ?? 0)) {
      terminated = !(await this.#runEpoch()) || (await this.#betweenIterations(false)) === 'terminated';
    }
    if (terminated) await this.#fire(Events.TERMINATE);

    progress.origin = 'run';
    progress.unfinished = false;
    state.times.COMPLETED = this.#seconds();
    await this.#fire(Events.COMPLETED);
    state.times.COMPLETED = this.#seconds();
  }

  /** Gives false if the run must end without completing the epoch. */
  async #runEpoch(): Promise<boolean> {
    const { state, progress, requests, feed } = this.#context;
    const start = this.#seconds();
    state.epoch++;
    state.epochIteration = progress.iterationsBegun;
    requests.terminateEpoch ||= progress.cutOnResume;
    progress.cutOnResume = false;
    progress.epochOpen = true;
    progress.origin = 'run';
    await this.#fire(Events.EPOCH_STARTED);

    const end = (await this.#betweenIterations(true)) ?? (await this.#iterate());
    if (end === 'terminated' || (end === 'dry' && !this.#survivesDryData())) return false;
    if (end === 'cut') {
      await this.#fire(Events.TERMINATE_SINGLE_EPOCH);
      await feed.endPass();
    }

    progress.epochOpen = false;
    progress.iterationsBegun = 0;
    state.times.EPOCH_COMPLETED = this.#seconds() - start;
    await this.#fire(Events.EPOCH_COMPLETED);
    state.times.EPOCH_COMPLETED = this.#seconds() - start;
    requests.terminateEpoch = false;
    return true;
  }

  /** A handled error costs only the rest of the epoch. */
  async #iterate(): Promise<EpochEnd> {
    try {
      return await this.#iterations.run();
    } catch (error) {
      await this.#offer(error);
      return 'full';
    }
  }

  /** A short epoch completes, since a handler may yet bring new data. An empty one ends the run. */
  #survivesDryData(): boolean {
    const { state, progress, engine } = this.#context;
    if (state.iteration === 0) {
      this.#fatal = true;
      throw new RangeError(
        'The data is empty: it gave no batch. If it is a generator that was used before, make a new one.',
      );
    }
    if (!this.#warnedDry) {
      engine.logger.warn(
        `The data ran out in epoch ${state.epoch} of ${state.maxEpochs}, after ${state.iteration} iterations, and ` +
          'cannot be iterated again. A generator gives its batches only once: pass an array, a DataLoader or ' +
          '{ [Symbol.iterator]: generatorFunction }.',
      );
    }
    this.#warnedDry = true;
    if (progress.iterationsBegun > 0) return true;
    state.epoch--;
    progress.epochOpen = false;
    return false;
  }

  async #betweenIterations(inEpoch: boolean): Promise<EpochEnd | undefined> {
    await yieldIfDue();
    this.#context.requests.heedSignal();
    return this.#obey(inEpoch);
  }

  async #obey(inEpoch: boolean): Promise<EpochEnd | undefined> {
    const { requests } = this.#context;
    if (requests.terminate) return 'terminated';
    if (requests.terminateEpoch && inEpoch) return 'cut';
    if (!requests.interrupt) return undefined;

    try {
      await this.#fire(Events.INTERRUPT);
    } finally {
      requests.interrupt = false;
    }
    const pausedAt = performance.now();
    await new Promise<void>((resolve) => {
      this.status = 'interrupted';
      this.#wake = () => {
        this.status = 'running';
        resolve();
      };
      this.#settle.resolve();
    });
    this.#clockStart += performance.now() - pausedAt;
    return undefined;
  }

  /** Throws the error again unless a handler of EXCEPTION_RAISED takes it. */
  async #offer(error: unknown): Promise<void> {
    if (this.#fatal) throw error;
    const channel = this.#context.handlers.channel(Events.EXCEPTION_RAISED);
    this.#fatal = true;
    channel.heard = false;
    await channel.emit(channel.nextCount(), error);
    if (!channel.heard) throw error;
    this.#fatal = false;
  }

  #fire(event: unknown): Promise<void> | undefined {
    const channel = this.#context.handlers.channel(event);
    return channel.emit(channel.nextCount());
  }

  #seconds(): number {
    return (performance.now() - this.#clockStart) / 1000;
  }
}
