import { anyOf, Engine, Events, type EngineStateDict } from '@x/events';
import { getStopReason, ProgressBar, type Checkpoint, type ProgressBarOptions, type StopReason } from '@x/handlers';
import type { LoggedModel, Logger } from '@x/logger';
import { ReduceLROnPlateau } from '@x/lr-handler';
import { tensorScope, weightState } from '@x/tfjs-backend';
import { createCheckpoint, joinParts } from './checkpointing.ts';
import { withTransfer, type FitData } from './data.ts';
import { FitLoaders, type FitLoadersState } from './fit-loaders.ts';
import { attachUpdates, createScheduler, watchPlateau } from './learning-rate.ts';
import { attachLogging } from './logging.ts';
import { createEarlyStopping, createStoppers, StopOnAbort, type Attachable } from './stopping.ts';
import type { AnyTrainerOptions, FitOptions } from './trainer-options.ts';
import { TrainingStep, type StepResult } from './training-step.ts';

export type FitStopReason = StopReason | 'abort-signal' | 'interrupt';

/** The training engine with all that is attached to it, but for validation. */
export class Fitting {
  readonly engine: Engine<unknown, StepResult>;
  readonly step: TrainingStep;
  readonly loaders = new FitLoaders();
  readonly checkpoint: Checkpoint | undefined;
  readonly #options: AnyTrainerOptions;
  readonly #logger: Logger;
  /** Attached only in `run`, so that they come after the user's handlers and can watch what those publish. */
  readonly #watchers: Attachable[];
  #abort: StopOnAbort | undefined;
  /** Where the last call ended. An engine and a loader that are stopped give up the rest of the epoch. */
  #end: { engine?: EngineStateDict; data: FitLoadersState } | undefined;

  constructor(options: AnyTrainerOptions, logger: Logger) {
    const { plateau, progress = true } = options;
    const step = new TrainingStep(options);
    const run = withTransfer(step.run, () => this.loaders.module);
    const engine = new Engine(run, { scope: tensorScope() });
    const scheduler = createScheduler(step, options);
    const earlyStopping = createEarlyStopping(options, () => this.#abort?.hasStopped === true);

    // Logging comes first, to record the rate that a step used and not the next one.
    const epochLoss = attachLogging(engine, logger, step, options);
    attachUpdates(engine, step, scheduler, options);
    const model = weightState(options.model);
    const parts = { model, step, scheduler, engine, data: this.loaders, epochLoss, earlyStopping, logger };
    this.checkpoint = createCheckpoint(joinParts(parts, options), options);
    this.checkpoint?.attach(engine);

    this.#watchers = [
      scheduler instanceof ReduceLROnPlateau && { attach: () => watchPlateau(engine, scheduler, plateau!.monitor) },
      earlyStopping,
      ...createStoppers(options, logger),
      progress && new ProgressBar(progress === true ? {} : (progress as ProgressBarOptions)),
    ].filter((watcher) => typeof watcher === 'object');
    [this.engine, this.step, this.#options, this.#logger] = [engine, step, options, logger];
  }

  /** Opens the data. That of the last call goes on where it was left. */
  use(data: FitData<unknown>, val: FitOptions['val']): void {
    const end = this.#end;
    this.#end = undefined;
    if (!this.loaders.use(data, val)) this.engine.state.epochLength = null;
    else if (end) {
      this.loaders.loadStateDict(end.data);
      if (!end.engine) return;
      this.engine.loadStateDict(end.engine);
      // A generator has kept its place.
      if (!('next' in this.loaders.train)) this.loaders.catchUpWith(this.engine);
    }
  }

  /** Loads the newest checkpoint. If there is none it saves one, so that an early kill too finds its logs again. */
  async resume(): Promise<void> {
    const { resume } = this.#options.checkpoint!;
    if (await this.checkpoint!.resume(typeof resume === 'object' ? resume : {})) this.loaders.catchUpWith(this.engine);
    else await this.checkpoint!.save();
  }

  /** Trains on `loaders`, and says what stopped it early, if anything. */
  async run({ maxEpochs, epochLength, signal }: FitOptions): Promise<FitStopReason | undefined> {
    const { engine, loaders } = this;
    if (engine.isDone && maxEpochs <= engine.state.epoch && !engine.stateDict().position.unfinished) {
      this.#end = { data: loaders.stateDict() };
      engine.logger.warn(`Epoch ${engine.state.epoch} is complete already. To train on, give fit a larger maxEpochs.`);
      return undefined;
    }
    this.#checkContinuation(maxEpochs, epochLength ?? (loaders.train as { length?: number }).length);
    let isInterrupted = false;
    const abort = (this.#abort = signal && new StopOnAbort(signal));
    const notePlace = (): unknown => (this.#end = { engine: engine.stateDict(), data: loaders.stateDict() });
    const handles = [
      ...[...this.#watchers, ...(abort ? [abort] : [])].map((watcher) => watcher.attach(engine)),
      engine.on(Events.STARTED, () => this.#describeRun(), { name: 'describeRun', last: true }),
      engine.on(anyOf(Events.TERMINATE, Events.INTERRUPT), notePlace),
      engine.on(Events.INTERRUPT, () => (isInterrupted = true)),
    ];
    try {
      await engine.run(loaders.train, { maxEpochs, epochLength });
    } finally {
      for (const handle of handles) handle.remove();
    }
    this.#end ??= { data: loaders.stateDict() };
    if (isInterrupted) return 'interrupt';
    return getStopReason(engine) ?? (abort?.hasStopped ? 'abort-signal' : undefined);
  }

  /** An engine keeps the epoch length that it began with, whatever data it gets later. */
  #checkContinuation(maxEpochs: number, epochLength: number | undefined): void {
    const { state } = this.engine;
    const { epochsCompleted, epochIteration } = this.engine.stateDict().position;
    const reached = epochsCompleted + Math.sign(epochIteration);
    if (maxEpochs < reached) {
      throw new RangeError(`This run has reached epoch ${reached}, so it cannot end after epoch ${maxEpochs}.`);
    }
    if (epochLength === undefined || epochLength === state.epochLength) return;
    if (epochIteration > 0 && state.epochLength !== null) {
      throw new RangeError(
        `This run stopped inside an epoch of ${state.epochLength} batches, but an epoch now has ${epochLength}. ` +
          'Use the same data, batch size and epochLength.',
      );
    }
    state.epochLength = epochLength;
  }

  async #describeRun(): Promise<void> {
    const { model, hyperparams } = this.#options;
    const all = { ...this.loaders.module?.options, ...hyperparams };
    if (Object.keys(all).length > 0) await this.#logger.logHyperparams(all);
    const describesItself = typeof (model as Partial<LoggedModel>).toJSON === 'function';
    if (describesItself && this.engine.state.iteration === 0) await this.#logger.logGraph(model as LoggedModel);
  }
}
