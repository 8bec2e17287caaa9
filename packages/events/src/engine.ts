import { checkOptionsObject } from '@x/options';
import { show } from './checks.ts';
import type { EngineEvent, EventSelector, FilteredEvent, IterationField } from './events/engine-event.ts';
import type { Handler } from './handlers/channel.ts';
import { HandlerRegistry, type EventHandlerOptions, type HandlerObserver } from './handlers/handler-registry.ts';
import type { RemovableHandle } from './handlers/removable-handle.ts';
import { checkData, DataFeed } from './loop/data-feed.ts';
import type { EngineScope } from './loop/engine-scope.ts';
import { Progress, Requests, type LoopContext } from './loop/loop-context.ts';
import { planRun, type EngineRunOptions } from './loop/plan-run.ts';
import { Run } from './loop/run.ts';
import { parseStateDict, restoreState, saveState } from './loop/state-dict.ts';
import type { EngineStartingPoint, EngineStateDict } from './loop/state-dict.ts';
import { State, type EngineData } from './state.ts';

/** Where an engine and its handlers write messages. */
export interface EngineLogger {
  info(message: string): void;
  warn(message: string): void;
}

export interface EngineOptions<User extends object = object> {
  /** Fields of your own for `engine.state`, with their first values. They are saved in the state dict. */
  state?: User & { [Key in keyof State]?: Key extends 'toString' ? unknown : never };
  /** Frees what fetching and stepping allocate. */
  scope?: EngineScope;
  /** Default: the console. */
  logger?: EngineLogger;
}

/** Processes one batch. What it returns, or resolves to, becomes `state.output`. */
export type EngineStep<Batch, Output, User extends object = object> = (
  engine: Engine<Batch, unknown, User>,
  batch: Batch,
) => Output | PromiseLike<Output>;

/** Every engine is one of these: the type for handlers that attach to any. */
export type AnyEngine = Engine<unknown, unknown, object>;

/** Runs a step over data for some epochs, and fires events on the way. Everything else attaches to those. */
export class Engine<Batch = unknown, Output = unknown, User extends object = object> {
  readonly state: State<Batch, Output> & User;
  logger: EngineLogger;
  readonly #context: LoopContext;
  #run: Run | undefined;

  constructor(step: EngineStep<Batch, Output, User>, options: EngineOptions<User> = {}) {
    if (typeof step !== 'function') {
      throw new TypeError(`The step must be a function (engine, batch) => output, but is ${show(step)}.`);
    }
    checkOptionsObject('new Engine()', options, ['state', 'scope', 'logger']);
    const { scope, logger = console } = options;
    const state = new State<Batch, Output>();
    const userKeys = Object.keys(options.state ?? {});
    const taken = userKeys.find((key) => key in state);
    if (taken) throw new TypeError(`state.${taken} belongs to the engine. Give your field another name.`);

    this.state = Object.assign(state, options.state as User);
    this.logger = logger;
    this.#context = {
      engine: this,
      state,
      userKeys,
      scope,
      handlers: new HandlerRegistry(this),
      feed: new DataFeed(state, scope),
      progress: new Progress(),
      requests: new Requests(),
      step: () => step(this, state.batch as Batch),
    };
  }

  /** Whether all `maxEpochs` epochs have completed. */
  get isDone(): boolean {
    const { epoch, maxEpochs } = this.state;
    return maxEpochs !== null && epoch - Number(this.#context.progress.epochOpen) >= maxEpochs;
  }

  /** Whether this run, or the last one, was told to end early by `terminate()` or its signal. */
  get isTerminating(): boolean {
    const { terminate, signal } = this.#context.requests;
    return terminate || signal?.aborted === true;
  }

  /**
   * Runs until the last epoch, `terminate()` or `interrupt()`. It continues from a loaded state, or an earlier run,
   * that has epochs left, and otherwise starts over. Without `data` it uses the last data it was given.
   */
  async run(data?: EngineData<Batch> | null, options: EngineRunOptions = {}): Promise<State<Batch, Output> & User> {
    const status = this.#run?.status;
    if (status === 'starting' || status === 'running') {
      throw new Error('This engine is already running. Await that run first, or use a second engine.');
    }
    const resuming = status === 'interrupted' && this.state.maxEpochs !== null;
    planRun(this.#context, data, options, resuming);
    if (!resuming) {
      if (status === 'interrupted') this.#run!.abandon();
      this.#run = new Run(this.#context);
    }
    await this.#run!.proceed();
    return this.state;
  }

  /** Adds a handler. Handlers run in the order added, and one that returns a promise is awaited. */
  on<Payload, Ready extends IterationField = never>(
    event: EventSelector<Payload, Ready>,
    handler: (engine: this & { state: Pick<{ batch: Batch; output: Output }, Ready> }, payload: Payload) => unknown,
    options: EventHandlerOptions = {},
  ): RemovableHandle {
    return this.#context.handlers.add(event, handler as Handler, options);
  }

  /** Removes every registration of `handler` for the event, whatever its filter. Tells whether there was one. */
  off(event: EventSelector, handler: (engine: never, payload: never) => unknown): boolean {
    const found = this.#context.handlers.find(event, handler ?? null);
    for (const [channel, registration] of found) channel.remove(registration);
    return found.length > 0;
  }

  /** Whether the event has this handler or, if none is named, any handler. */
  has(event: EventSelector, handler?: (engine: never, payload: never) => unknown): boolean {
    return this.#context.handlers.find(event, handler).length > 0;
  }

  /** How many handlers these events have. */
  countHandlers(event: EventSelector): number {
    return this.#context.handlers.find(event).length;
  }

  /** Fires an event, and resolves once its handlers have finished. */
  async fire<Payload>(event: EngineEvent<Payload>, ...[payload]: PayloadArgument<Payload>): Promise<void> {
    const channel = this.#context.handlers.channelToFire(event);
    await channel.emit(channel.nextCount(), payload);
  }

  /** Fires an event from code that cannot await, such as a gradient function. Its handlers must be synchronous. */
  fireSync<Payload>(event: EngineEvent<Payload>, ...[payload]: PayloadArgument<Payload>): void {
    const channel = this.#context.handlers.channelToFire(event);
    channel.emitSync(channel.nextCount(), payload);
  }

  /** The count that the event's filters go by: the iteration, the epoch, or how often it has fired. */
  eventCount(event: FilteredEvent<unknown>): number {
    const { kind, tally } = this.#context.handlers.channel(event);
    return kind.counter === 'own' ? tally : this.state[kind.counter];
  }

  /** Times every handler until the handle is removed. */
  observeHandlers(observer: HandlerObserver): RemovableHandle {
    return this.#context.handlers.observe(observer);
  }

  /** Ends the run after the current event, with TERMINATE and COMPLETED. */
  terminate(): void {
    this.#context.requests.terminate = true;
  }

  /** Ends the epoch after the current event. The next epoch starts a new pass over the data. */
  terminateEpoch(): void {
    this.#context.requests.terminateEpoch = true;
  }

  /** Suspends the run after the current event: `run` resolves, and calling it again continues from there. */
  interrupt(): void {
    this.#context.requests.interrupt = true;
  }

  /** Takes the next batches from the start of `data`. The epoch length stays as it is. */
  setData(data: EngineData<Batch>): void {
    checkData(data);
    this.#context.feed.replace(data);
  }

  /** A copy of the position, metrics and user fields. One taken at a completed iteration or epoch resumes exactly. */
  stateDict(): EngineStateDict {
    return saveState(this.#context);
  }

  /** Throws if `loadStateDict` would, and changes nothing. */
  checkStateDict(dict: EngineStateDict | EngineStartingPoint): void {
    if (this.#run?.status === 'running') {
      throw new Error('Cannot load a state in the middle of a run. Load it before run(), or in a STARTED handler.');
    }
    parseStateDict(dict);
  }

  /** Sets the position from which the next run continues. It skips no batches: a loader restores its own place. */
  loadStateDict(dict: EngineStateDict | EngineStartingPoint): void {
    this.checkStateDict(dict);
    if (this.#run?.status === 'interrupted') this.#run.abandon();
    restoreState(this.#context, parseStateDict(dict));
  }
}

type PayloadArgument<Payload> = undefined extends Payload ? [payload?: NoInfer<Payload>] : [payload: NoInfer<Payload>];
