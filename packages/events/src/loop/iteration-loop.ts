import { Events } from '../events/events.ts';
import type { Channel } from '../handlers/channel.ts';
import { isThenable } from '../is-thenable.ts';
import type { EpochEnd, LoopContext, Obey } from './loop-context.ts';
import { startNextPass } from './start-next-pass.ts';
import { yieldIfDue } from './time-slice.ts';

/** Something that the loop must wait for, and that may end the epoch. */
type Pause = Promise<EpochEnd | void>;

// The stages of an iteration, each a place where the loop can pick up after a pause.
const ANNOUNCE = 0;
const FETCH = 1;
const FETCHED = 2;
const START = 3;
const STEP = 4;
const COMPLETE = 5;
const REST = 6;

/**
 * The hot loop. It is a plain function that returns whenever there is a real promise to wait for, because
 * V8 optimises a loop inside an async function later and less well.
 */
export class IterationLoop {
  readonly #context: LoopContext;
  readonly #obey: Obey;
  readonly #getBatchStarted: Channel;
  readonly #getBatchCompleted: Channel;
  readonly #iterationStarted: Channel;
  readonly #iterationCompleted: Channel;
  #resumeAt = ANNOUNCE;

  constructor(context: LoopContext, obey: Obey) {
    this.#context = context;
    this.#obey = obey;
    this.#getBatchStarted = context.handlers.channel(Events.GET_BATCH_STARTED);
    this.#getBatchCompleted = context.handlers.channel(Events.GET_BATCH_COMPLETED);
    this.#iterationStarted = context.handlers.channel(Events.ITERATION_STARTED);
    this.#iterationCompleted = context.handlers.channel(Events.ITERATION_COMPLETED);
  }

  /** Runs the rest of the current epoch's iterations. */
  async run(): Promise<EpochEnd> {
    for (let pause = this.#advance(ANNOUNCE); pause; pause = this.#advance(this.#resumeAt)) {
      const end = await pause;
      if (end) return end;
    }
    return 'full';
  }

  /** Runs from a stage until it must pause, or until the epoch is full. */
  #advance(from: number): Pause | undefined {
    const { state, progress, requests } = this.#context;
    let pause: Pause | undefined;
    for (; ; from = ANNOUNCE) {
      if (from === ANNOUNCE) {
        if (state.epochLength !== null && progress.iterationsBegun >= state.epochLength) return undefined;
        state.batch = state.output = undefined;
        if (state.dataloader === null) from = START;
        else if ((pause = this.#fire(this.#getBatchStarted))) return this.#then(FETCH, pause);
      }
      if (from <= FETCH && (pause = this.#fetch())) return this.#then(FETCHED, pause);
      if (from <= FETCHED && (pause = this.#fire(this.#getBatchCompleted))) return this.#then(START, pause);
      if (from <= START) {
        state.epochIteration = ++progress.iterationsBegun;
        state.iteration++;
        if ((pause = this.#fire(this.#iterationStarted))) return this.#then(STEP, pause);
      }
      if (from <= STEP && (pause = this.#step())) return this.#then(COMPLETE, pause);
      if (from <= COMPLETE) {
        if ((pause = this.#iterationCompleted.emit(state.iteration))) return this.#then(REST, pause);
      }
      if ((pause = yieldIfDue())) return this.#then(REST, pause);
      requests.heedSignal();
      if (requests.any) return this.#then(ANNOUNCE, this.#obey());
    }
  }

  #then(stage: number, pause: Pause): Pause {
    this.#resumeAt = stage;
    return pause;
  }

  #fire(channel: Channel): Pause | undefined {
    const { state, requests } = this.#context;
    const handled = channel.registrations.length > 0 ? channel.emit(state.iteration) : undefined;
    if (handled) return this.#obeyAfter(handled);
    return requests.any ? this.#obey() : undefined;
  }

  async #obeyAfter(handled: Promise<void>): Pause {
    await handled;
    if (this.#context.requests.any) return this.#obey();
  }

  #fetch(): Pause | undefined {
    const { state, feed } = this.#context;
    const fetched = feed.next();
    if (isThenable(fetched) || fetched.done) return this.#awaitBatch(fetched);
    feed.passBatches++;
    state.batch = fetched.value;
    return undefined;
  }

  async #awaitBatch(pending: IteratorResult<unknown> | PromiseLike<IteratorResult<unknown>>): Pause {
    const { state, feed } = this.#context;
    const fetched = await pending;
    const batch = fetched.done ? await startNextPass(this.#context, this.#obey) : fetched;
    if (typeof batch === 'string') return batch;
    feed.passBatches++;
    state.batch = batch.value;
  }

  #step(): Pause | undefined {
    const { state, scope, step } = this.#context;
    const output = scope ? scope.step(step) : step();
    if (isThenable(output)) return this.#awaitOutput(output);
    state.output = output;
    return undefined;
  }

  async #awaitOutput(output: PromiseLike<unknown>): Pause {
    this.#context.state.output = await output;
  }
}
