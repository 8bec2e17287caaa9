import { anyOf, Events, type Engine } from '@x/events';
import { getStopReason, ProgressBar, type Checkpoint, type ProgressBarOptions, type StopReason } from '@x/handlers';
import type { Logger } from '@x/logger';
import { broadcastWeights, readBack, weightState } from '@x/tfjs-backend';
import type { FitData } from '../common/data.ts';
import { failLoggers, logResults } from '../common/log-results.ts';
import { recycleBatches } from '../common/recycle-batches.ts';
import type { FitResult } from '../common/results.ts';
import { stepEngine } from '../common/step-engine.ts';
import { TrainerEvents } from '../common/trainer-events.ts';
import type { AnyTrainerOptions, FitOptions } from '../common/trainer-options.ts';
import { withEvaluatedWeights } from '../evaluating/evaluated-weights.ts';
import type { Evaluation } from '../evaluating/evaluation.ts';
import { attachBestLog } from './best-log.ts';
import { BestWeights } from './best-weights.ts';
import { Bookmark, continueWith } from './bookmark.ts';
import { createCheckpoint, joinParts, withExtras } from './checkpointing.ts';
import { FitLoaders } from './fit-loaders.ts';
import { LearningRates } from './learning-rate.ts';
import { attachLogging, describeRun, logWeights } from './logging.ts';
import { Resumer } from './resume.ts';
import { checkScheduleUnit } from './schedule-unit.ts';
import { SpeedMeter } from './speed-meter.ts';
import { StepLimit } from './step-limit.ts';
import { createStoppers, explainStop, StopOnAbort, type Attachable } from './stopping.ts';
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
  readonly #bookmark: Bookmark;
  readonly #logBest: () => void | Promise<void>;
  /** Attached only in `run`, so that they come after the user's handlers and can watch what those publish. */
  readonly #watchers: Attachable[];
  #abort: StopOnAbort | undefined;

  constructor(options: AnyTrainerOptions, logger: Logger, evaluation: Evaluation) {
    const { plateau, progress = true } = options;
    const step = new TrainingStep(options);
    const speed = options.loggers?.length ? new SpeedMeter() : undefined;
    const engine = stepEngine('train', speed?.counting(step.run) ?? step.run, () => this.#loaders.module);
    this.step = step;
    this.engine = engine;
    this.#options = options;
    this.#logger = logger;
    this.#evaluation = evaluation;
    this.#rates = new LearningRates(step, options);
    this.#limit = new StepLimit(engine);
    this.#best = new BestWeights(engine, options, () => this.#abort?.hasStopped === true);
    this.#resumer = new Resumer(options, this.#rates);
    this.#bookmark = new Bookmark(engine, this.#loaders);
    const { earlyStopping } = this.#best;

    if (!options.step) recycleBatches(engine, () => ({ loader: this.#loaders.train, module: this.#loaders.module }));
    speed?.attach(engine, logger);
    // Logging comes first, to record the rate that a step used and not the next one.
    const { epochLoss, trainMetrics } = attachLogging(engine, logger, this.#rates, this.#limit, options);
    this.#limit.countStepsOf(step);
    this.#rates.attach(engine, this.#limit);
    engine.on(anyOf(Events.EPOCH_COMPLETED, Events.TERMINATE, Events.INTERRUPT), readBack);
    attachValidation(engine, this.#limit, options, () => this.#validate());

    const parts = {
      model: weightState(options.model, { omitFrozen: options.checkpoint?.omitFrozen }),
      step: withExtras(step, { updates: this.#limit, settings: this.#resumer, trainMetrics, bestMetrics: this.#best }),
      scheduler: this.#rates.hasScheduler ? this.#rates : undefined,
      engine,
      data: this.#loaders,
      epochLoss,
      earlyStopping,
      logger,
    };
    this.checkpoint = createCheckpoint(joinParts(parts, options), options);
    this.checkpoint?.attach(engine);
    this.#logBest = attachBestLog(engine, logger, { checkpoint: this.checkpoint, earlyStopping }, options);

    this.#watchers = [
      plateau && { attach: () => this.#rates.watchPlateau(engine) },
      earlyStopping,
      this.#limit,
      ...createStoppers(engine, options, logger),
      progress && new ProgressBar(progress === true ? {} : (progress as ProgressBarOptions)),
    ].filter((watcher) => typeof watcher === 'object');
  }

  /** The training data of the last `fit`. */
  get trainLoader(): FitLoaders['train'] {
    return this.#loaders.train;
  }

  /** Whether the run may go on, so that the model holds the raw weights and not their averages. */
  get isUnfinished(): boolean {
    return this.status === 'running' || this.status === 'aborted' || this.status === 'pruned';
  }

  async fit(data: FitData<unknown>, options: Partial<FitOptions>, setUp: () => Promise<void>): Promise<FitResult> {
    const before = this.status;
    if (before === 'running') throw new Error('This Trainer is fitting already. Await that call first.');
    this.step.check();
    const mustResume = Boolean(this.#options.checkpoint?.resume) && (before === undefined || before === 'failed');
    const fit = async (): Promise<FitResult> => {
      try {
        await setUp();
        await this.#prepare(data, options, mustResume);
        return await this.#finish(await this.#run(options));
      } catch (error) {
        this.status = 'failed';
        return await failLoggers(this.#logger, this.engine, error);
      } finally {
        this.#rates.noteMoved();
        this.step.release();
      }
    };
    this.status = 'running';
    this.#rates.noteConfigured();
    try {
      return await (this.checkpoint?.whileLocked(fit) ?? fit());
    } finally {
      // Another process has the folder, and its logs were left alone.
      if (this.status === 'running') this.status = before;
    }
  }

  /** Opens the data, and loads the newest checkpoint if the run is to be resumed. */
  async #prepare(data: FitData<unknown>, options: Partial<FitOptions>, mustResume: boolean): Promise<void> {
    const loaders = this.#loaders;
    await this.#bookmark.open(data, options);
    checkValidation(this.#options, loaders, this.#evaluation.isPossible, options);
    await readBack();
    this.#options.ema?.takeBack();
    this.#resumer.noteSettings();
    if (!mustResume) return;
    if (await this.#resumer.resume(this.checkpoint!, this.engine, this.#limit)) loaders.catchUpWith(this.engine);
    // So that a run that is killed early finds its logs again too.
    else await this.checkpoint!.save();
    await this.#logBest();
  }

  /** Trains on the loaders, and says what stopped it early, if anything. */
  async #run(options: Partial<FitOptions>): Promise<Reason> {
    const { maxEpochs = Infinity, maxSteps = Infinity, epochLength, signal } = options;
    const [engine, loaders, limit] = [this.engine, this.#loaders, this.#limit];
    this.#abort = signal && new StopOnAbort(signal);
    if (this.#abort?.isPrunedAlready()) return 'abort-signal';
    limit.max = maxSteps;
    if (engine.isDone && maxEpochs <= engine.state.epoch && !engine.stateDict().position.unfinished) {
      this.#bookmark.noteEnd();
      engine.logger.warn(`Epoch ${engine.state.epoch} is complete already. To train on, give fit a larger maxEpochs.`);
      return undefined;
    }
    if (limit.isReached) engine.logger.warn(`Step ${limit.count} is done already. To train on, raise maxSteps.`);
    const length = epochLength ?? loaders.length;
    const epochsLeft = maxEpochs - engine.state.epoch;
    if ('next' in loaders.train && !length && maxSteps === Infinity && epochsLeft > 1 && epochsLeft < Infinity) {
      throw new TypeError(
        `A generator gives its batches only once, which is one epoch and not ${epochsLeft}. Pass an array, a DataLoader ` +
          'or { [Symbol.iterator]: generatorFunction }, or cut it into epochs with epochLength.',
      );
    }
    continueWith(engine, maxEpochs, length);
    for (const steering of this.#rates.all) checkScheduleUnit(steering, this.#options, options, length);

    let isInterrupted = false;
    const describe = (): Promise<void> => describeRun(this.#logger, engine, loaders.module, this.#options);
    const handles = [
      ...[...this.#watchers, this.#abort].map((watcher) => watcher?.attach(engine)),
      engine.on(Events.STARTED, describe, { name: 'describeRun', last: true }),
      engine.on(anyOf(Events.TERMINATE, Events.INTERRUPT), () => this.#bookmark.noteStop(), { name: 'notePlace' }),
      engine.on(Events.INTERRUPT, () => (isInterrupted = true)),
    ];
    try {
      await engine.run(loaders.remaining, { maxEpochs, epochLength });
    } finally {
      for (const handle of handles) handle?.remove();
      await readBack();
    }
    this.#bookmark.noteEnd();
    if (isInterrupted) return 'interrupt';
    const ownReason = this.#abort?.hasStopped ? 'abort-signal' : limit.isReached ? 'max-steps' : undefined;
    return getStopReason(engine) ?? ownReason;
  }

  /** Leaves the final weights in the model, and tells the loggers how the run ended. */
  async #finish(reason: Reason): Promise<FitResult> {
    const { epoch, iteration } = this.engine.state;
    if (reason === 'non-finite') throw new Error(`Training diverged to NaN or Infinity at iteration ${iteration}.`);
    const isFinished = !reason || reason === 'early-stopping' || reason === 'max-steps';
    const status = isFinished ? 'success' : this.#abort?.isPruned ? 'pruned' : 'aborted';
    if (isFinished) this.#options.ema?.lendToModel();
    broadcastWeights(this.#options.model);
    await logWeights(this.#logger, this.checkpoint);

    const stop = status === 'pruned' ? status : (reason ?? (this.#bookmark.wasStopped ? 'terminate' : undefined));
    this.status = status;
    await this.#logger.finalize(status, { reason: stop && explainStop(stop, this.#options), step: iteration });
    const metrics = { ...((isFinished && this.#best.metrics) || this.engine.state.metrics) } as FitResult['metrics'];
    return { status, stopReason: reason, epoch, iteration, metrics };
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
