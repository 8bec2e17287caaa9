import { anyOf, Engine, Events, type EngineStateDict } from '@x/events';
import { getStopReason, ProgressBar, type Checkpoint, type ProgressBarOptions, type StopReason } from '@x/handlers';
import type { Logger } from '@x/logger';
import { broadcastWeights, readBack, tensorScope, weightState } from '@x/tfjs-backend';
import { attachBestLog } from './best-log.ts';
import { createCheckpoint, joinParts, withExtras } from './checkpointing.ts';
import { drawingByIteration, withTransfer, type FitData } from './data.ts';
import { withEvaluatedWeights } from './evaluated-weights.ts';
import type { Evaluation } from './evaluation.ts';
import { explainStop } from './explain-stop.ts';
import { FitLoaders, type FitLoadersState } from './fit-loaders.ts';
import { LearningRates } from './learning-rate.ts';
import { logWeights } from './log-weights.ts';
import { attachLogging, describeRun, failLoggers, logResults } from './logging.ts';
import { recycleBatches } from './recycle-batches.ts';
import type { FitResult } from './results.ts';
import { Resumer } from './resume.ts';
import { checkScheduleUnit } from './schedule-unit.ts';
import { StepLimit } from './step-limit.ts';
import { BestWeights, createStoppers, StopOnAbort, type Attachable } from './stopping.ts';
import { TrainerEvents } from './trainer-events.ts';
import type { AnyTrainerOptions, FitOptions } from './trainer-options.ts';
import { TrainingStep, type StepResult } from './training-step.ts';
import { attachValidation, checkValidation } from './validation.ts';

type Reason = FitResult['stopReason'] | StopReason;

/** The training engine with all that is attached to it. */
export class Fitting {
  readonly engine: Engine<unknown, StepResult>;
  readonly step: TrainingStep;
  readonly checkpoint: Checkpoint | undefined;
  /** That of the last `fit`. */
  status: 'running' | 'failed' | FitResult['status'] | undefined;
  readonly #options: AnyTrainerOptions;
  readonly #logger: Logger;
  readonly #evaluation: Evaluation;
  readonly #loaders = new FitLoaders();
  readonly #rates: LearningRates;
  readonly #limit: StepLimit;
  readonly #best: BestWeights;
  readonly #resumer: Resumer;
  readonly #logBest: () => void | Promise<void>;
  /** Attached only in `run`, so that they come after the user's handlers and can watch what those publish. */
  readonly #watchers: Attachable[];
  #abort: StopOnAbort | undefined;
  /** Where the last call ended. An engine and a loader that are stopped give up the rest of the epoch. */
  #end: { engine?: EngineStateDict; data: FitLoadersState } | undefined;

  constructor(options: AnyTrainerOptions, logger: Logger, evaluation: Evaluation) {
    const { plateau, progress = true } = options;
    const step = (this.step = new TrainingStep(options));
    const run = drawingByIteration(
      'train',
      withTransfer(step.run, () => this.#loaders.module),
    );
    const engine = (this.engine = new Engine(run, { scope: tensorScope() }));
    const rates = (this.#rates = new LearningRates(step, options));
    const limit = (this.#limit = new StepLimit(engine));
    const best = (this.#best = new BestWeights(engine, options, () => this.#abort?.hasStopped === true));
    const settings = (this.#resumer = new Resumer(options, rates));
    [this.#options, this.#logger, this.#evaluation] = [options, logger, evaluation];

    if (!options.step) recycleBatches(engine, this.#loaders);

    // Logging comes first, to record the rate that a step used and not the next one.
    const { epochLoss, trainMetrics } = attachLogging(engine, logger, rates, limit, options);
    rates.attach(engine, step, limit);
    engine.on(anyOf(Events.EPOCH_COMPLETED, Events.TERMINATE, Events.INTERRUPT), readBack);
    attachValidation(engine, limit, options, () => this.#validate());
    const parts = {
      model: weightState(options.model, { omitFrozen: options.checkpoint?.omitFrozen }),
      step: withExtras(step, { updates: limit, settings, trainMetrics, bestMetrics: best }),
      scheduler: rates.hasScheduler ? rates : undefined,
      engine,
      data: this.#loaders,
      epochLoss,
      earlyStopping: best.earlyStopping,
      logger,
    };
    this.checkpoint = createCheckpoint(joinParts(parts, options), options);
    this.checkpoint?.attach(engine);
    const judges = { checkpoint: this.checkpoint, earlyStopping: best.earlyStopping };
    this.#logBest = attachBestLog(engine, logger, judges, options);

    this.#watchers = [
      plateau && { attach: () => rates.watchPlateau(engine) },
      best.earlyStopping,
      limit,
      ...createStoppers(engine, options, logger),
      progress && new ProgressBar(progress === true ? {} : (progress as ProgressBarOptions)),
    ].filter((watcher) => typeof watcher === 'object');
  }

  /** Whether the run may go on, so that the model holds the raw weights and not their averages. */
  get isUnfinished(): boolean {
    return this.status === 'running' || this.status === 'aborted' || this.status === 'pruned';
  }

  async fit(data: FitData<unknown>, options: Partial<FitOptions>, setUp: () => Promise<void>): Promise<FitResult> {
    const before = this.status;
    if (before === 'running') throw new Error('This Trainer is fitting already. Await that call first.');
    const mustResume = Boolean(this.#options.checkpoint?.resume) && (before ?? 'failed') === 'failed';
    const fit = (): Promise<FitResult> =>
      setUp()
        .then(() => this.#fit(data, options, mustResume))
        .catch((error) => ((this.status = 'failed'), failLoggers(this.#logger, this.engine, error)))
        .finally(() => this.#rates.noteMoved());
    this.status = 'running';
    this.#rates.noteConfigured();
    try {
      return await (this.checkpoint?.whileLocked(fit) ?? fit());
    } finally {
      // Another process has the folder, and its logs were left alone.
      if (this.status === 'running') this.status = before;
    }
  }

  async #fit(data: FitData<unknown>, options: Partial<FitOptions>, mustResume: boolean): Promise<FitResult> {
    await this.#use(data, options);
    const epochLength = (): number | undefined => options.epochLength ?? this.#loaders.length;
    checkValidation(this.#options, this.#loaders, this.#evaluation.isPossible, epochLength());
    this.#resumer.noteSettings();
    if (mustResume) await this.#resume();

    const abort = (this.#abort = options.signal && new StopOnAbort(options.signal));
    const reason = abort?.isPrunedAlready() ? 'abort-signal' : await this.#run(options, epochLength());
    const { epoch, iteration } = this.engine.state;
    if (reason === 'non-finite') throw new Error(`Training diverged to NaN or Infinity at iteration ${iteration}.`);
    const isFinished = !reason || reason === 'early-stopping' || reason === 'max-steps';
    const status = isFinished ? 'success' : abort?.isPruned ? 'pruned' : 'aborted';
    if (isFinished) this.#options.ema?.copyToModel();
    broadcastWeights(this.#options.model);
    await logWeights(this.#logger, this.checkpoint);
    const stop = status === 'pruned' ? status : (reason ?? (this.#end?.engine && 'terminate'));
    const ending = { reason: stop && explainStop(stop, this.#options), step: iteration };
    await this.#logger.finalize((this.status = status), ending);
    const metrics = { ...((isFinished && this.#best.metrics) || this.engine.state.metrics) } as FitResult['metrics'];
    return { status, stopReason: reason, epoch, iteration, metrics };
  }

  /** Opens the data. That of the last call goes on where it was left. */
  async #use(data: FitData<unknown>, { val, overfitBatches }: Partial<FitOptions>): Promise<void> {
    const end = this.#end;
    this.#end = undefined;
    if (!(await this.#loaders.use(data, val, overfitBatches))) this.engine.state.epochLength = null;
    else if (end) {
      this.#loaders.loadStateDict(end.data);
      if (!end.engine) return;
      this.engine.loadStateDict(end.engine);
      // A generator has kept its place.
      if (!('next' in this.#loaders.train)) this.#loaders.catchUpWith(this.engine);
    }
  }

  /** Loads the newest checkpoint. If there is none it saves one, so that an early kill too finds its logs again. */
  async #resume(): Promise<void> {
    if (await this.#resumer.resume(this.checkpoint!, this.engine, this.#limit)) this.#loaders.catchUpWith(this.engine);
    else await this.checkpoint!.save();
    await this.#logBest();
  }

  /** Trains on the loaders, and says what stopped it early, if anything. */
  async #run(options: Partial<FitOptions>, length: number | undefined): Promise<Reason> {
    const { maxEpochs = Infinity, maxSteps = Infinity, epochLength } = options;
    const [engine, loaders, limit, abort] = [this.engine, this.#loaders, this.#limit, this.#abort];
    limit.max = maxSteps;
    if (engine.isDone && maxEpochs <= engine.state.epoch && !engine.stateDict().position.unfinished) {
      this.#end = { data: loaders.stateDict() };
      engine.logger.warn(`Epoch ${engine.state.epoch} is complete already. To train on, give fit a larger maxEpochs.`);
      return undefined;
    }
    if (limit.isReached) engine.logger.warn(`Step ${limit.count} is done already. To train on, raise maxSteps.`);
    continueWith(engine, maxEpochs, length);
    for (const steering of this.#rates.all) checkScheduleUnit(steering, this.#options, options, length);
    let isInterrupted = false;
    const notePlace = (): unknown => (this.#end = { engine: engine.stateDict(), data: loaders.stateDict() });
    const describe = (): Promise<void> => describeRun(this.#logger, engine, loaders.module, this.#options);
    const handles = [
      ...[...this.#watchers, ...(abort ? [abort] : [])].map((watcher) => watcher.attach(engine)),
      engine.on(Events.STARTED, describe, { name: 'describeRun', last: true }),
      engine.on(anyOf(Events.TERMINATE, Events.INTERRUPT), notePlace),
      engine.on(Events.INTERRUPT, () => (isInterrupted = true)),
    ];
    try {
      await engine.run(loaders.remaining, { maxEpochs, epochLength });
    } finally {
      for (const handle of handles) handle.remove();
      await readBack();
    }
    this.#end ??= { data: loaders.stateDict() };
    if (isInterrupted) return 'interrupt';
    return getStopReason(engine) ?? (abort?.hasStopped ? 'abort-signal' : limit.isReached ? 'max-steps' : undefined);
  }

  async #validate(): Promise<void> {
    const { val, module } = this.#loaders;
    if (val.length === 0 || !this.#evaluation.isPossible) return;
    const evaluate = (): Promise<Record<string, unknown>> => this.#evaluation.run('val', val, module);
    const results = await withEvaluatedWeights(this.#options, { isUnfinished: this.isUnfinished }, evaluate);
    Object.assign(this.engine.state.metrics, results);
    await logResults(this.#logger, results, this.engine.state.iteration, this.#options);
    await this.engine.fire(TrainerEvents.VALIDATION_COMPLETED, results);
  }
}

/** An engine keeps the epoch length that it began with, whatever data it gets later. */
function continueWith(engine: Engine, maxEpochs: number, epochLength: number | undefined): void {
  const { state } = engine;
  const { epochsCompleted, epochIteration } = engine.stateDict().position;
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
