import type { EngineStep } from '@x/events';
import type { Stateful } from '@x/handlers';
import type { SchedulableOptimizer } from '@x/lr-handler';
import { createTrainStep, type SupervisedStepOptions, type TrainStep } from '@x/tfjs-backend';
import { isStateful } from '../common/data.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

/** What a training step gives. Its other numbers are logged as well. */
export interface StepResult {
  /** The batch's mean loss. */
  loss: number;
  /** What the batch counts for in the epoch's mean loss. Default: 1. */
  weight?: number;
  /** False if the optimizer did not step, as while gradients accumulate. */
  updated?: boolean;
}

interface TrainingStepState {
  own: unknown;
  isCompiled: boolean | null;
}

/** The step of a Trainer, built from its options or given, with the train steps in `state` that it may call. */
export class TrainingStep implements Stateful<TrainingStepState> {
  readonly optimizer: SchedulableOptimizer | undefined;
  readonly #step: EngineStep<unknown, StepResult> & Partial<Stateful>;
  readonly #parts: Partial<TrainStep>[];
  /** Whether the calls before a resume were compiled; null if there were none. */
  #wasCompiled: boolean | null = null;
  #hasRun = false;
  readonly #builtIn: TrainStep | undefined;

  constructor(options: AnyTrainerOptions) {
    if (options.step !== undefined && typeof options.step !== 'function') {
      throw new TypeError('step must be a function (engine, batch) => ({ loss }).');
    }
    this.#builtIn = options.step === undefined ? builtInStep(options) : undefined;
    this.release();
    const step = (options.step ?? this.#builtIn ?? refuseToTrain) as EngineStep<unknown, StepResult> &
      Partial<TrainStep>;
    this.#step = step;
    this.#parts = [step, ...(Object.values(options.state ?? {}) as Partial<TrainStep>[])];
    this.optimizer = this.#builtIn?.optimizer ?? options.optimizer ?? step.optimizer;
  }

  /** Throws if there is nothing to train by. */
  check(): void {
    if (this.#step === refuseToTrain) refuseToTrain();
  }

  /** Outside `fit`, another step that uses this model cannot count on its being trained. */
  release(): void {
    this.#builtIn?.release();
  }

  readonly run: EngineStep<unknown, StepResult> = (engine, batch) => {
    this.#hasRun = true;
    return this.#step(engine, batch);
  };

  get givesCopies(): boolean {
    return this.#step.givesCopies === true;
  }

  get isCompiled(): boolean {
    if (!this.#hasRun) return this.#wasCompiled === true;
    const steps = this.#parts.filter(({ isCompiled }) => isCompiled !== undefined);
    return this.#wasCompiled !== false && steps.length > 0 && steps.every(({ isCompiled }) => isCompiled);
  }

  get fallbackReason(): string | undefined {
    return this.#parts.find(({ fallbackReason }) => fallbackReason)?.fallbackReason;
  }

  /** Applies the gradients of an incomplete accumulation. Says whether there were any. */
  flush(): boolean {
    return this.#parts.filter((part) => part.optimizer && part.flush?.()).length > 0;
  }

  dispose(): void {
    this.#builtIn?.dispose();
  }

  beforeStateDict(): unknown {
    return this.#step.beforeStateDict?.();
  }

  stateDict(): TrainingStepState {
    const own = isStateful(this.#step) ? this.#step.stateDict() : null;
    return { own, isCompiled: this.#hasRun ? this.isCompiled : this.#wasCompiled };
  }

  checkStateDict({ own }: TrainingStepState): void {
    if ((own !== null) !== isStateful(this.#step)) throw new Error('The saved run had another kind of step.');
    this.#step.checkStateDict?.(own);
  }

  loadStateDict({ own, isCompiled }: TrainingStepState): void {
    this.#step.loadStateDict?.(own);
    this.#wasCompiled = isCompiled;
    this.#hasRun = false;
  }
}

function refuseToTrain(): never {
  throw new TypeError('To train, a Trainer needs a loss, such as crossEntropy(), or else an objective or a step.');
}

function builtInStep(options: AnyTrainerOptions & { step?: undefined }): TrainStep | undefined {
  const { model, optimizer, loss, lossWeights, objective, accumulate, clipNorm, clipValue, ema, compile } = options;
  const update = { optimizer: optimizer!, accumulate, clipNorm, clipValue, ema, compile };
  if (objective !== undefined) return createTrainStep({ model, objective, ...update }) as TrainStep;
  if (loss === undefined) return undefined;
  const withPredictions = options.withPredictions || options.trainMetrics !== undefined;
  return createTrainStep({ model, loss, lossWeights, ...update, withPredictions } as SupervisedStepOptions);
}
