import type { Batches, DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { anyOf, Events, type Engine, type EngineStep } from '@x/events';
import { computeAcrossRanks } from '@x/metrics';
import { createEvalStep, takeLoggedValues, type EvalStepOptions, type StepControls } from '@x/tfjs-backend';
import { MetricSet } from '../common/metric-set.ts';
import { recycleBatches } from '../common/recycle-batches.ts';
import { nothingCounts, type Results } from '../common/results.ts';
import { stepEngine } from '../common/step-engine.ts';
import type { AnyTrainerOptions, EvaluationOutput } from '../common/trainer-options.ts';
import { BatchSums } from './batch-sums.ts';
import { Means } from './means.ts';

type Step = EngineStep<unknown, EvaluationOutput>;

const ANY_EVENT = anyOf(...Object.values(Events));

/** Computes the loss and the metrics of loaders, over all ranks. */
export class Evaluation {
  readonly engine: Engine<unknown, EvaluationOutput>;
  /** False with a custom training step and no `evalStep`. */
  readonly isPossible: boolean;
  /** What adds up to the loss. Each output's term has a denominator of its own. */
  readonly #terms = new Means();
  readonly #values = new Means();
  /** The same two for losses that are sums. */
  readonly #summedTerms = new BatchSums();
  readonly #summedValues = new BatchSums();
  readonly #totals = [this.#terms, this.#values, this.#summedTerms, this.#summedValues];
  readonly #metrics: MetricSet;
  readonly #options: AnyTrainerOptions;
  /** By whether they give predictions. Each is made at first use. */
  readonly #builtIn = new Map<boolean, Step & StepControls>();
  #module: DataModule | undefined;
  #loader: Batches | undefined;
  #maxBatches = Infinity;

  constructor(options: AnyTrainerOptions) {
    this.#options = options;
    this.isPossible = options.step === undefined || options.evalStep !== undefined;
    this.#metrics = new MetricSet(options.metrics);
    const step = (options.evalStep as Step | undefined) ?? ((engine, batch) => this.#builtInStep()(engine, batch));
    this.engine = stepEngine('evaluate', step, () => this.#module);
    if (!options.evalStep) recycleBatches(this.engine, () => ({ loader: this.#loader, module: this.#module }));
    const updateMetrics = (): void => {
      this.#update(this.engine.state.output!, takeLoggedValues(this.engine));
      if (this.engine.state.iteration >= this.#maxBatches) this.engine.terminateEpoch();
    };
    this.engine.on(Events.ITERATION_COMPLETED, updateMetrics);
  }

  /** `limit` is how many batches of each loader are read, or below 1 what share of them. */
  async run(
    stage: 'val' | 'test',
    loaders: readonly Batches[],
    module?: DataModule,
    limit = this.#options.limitBatches?.[stage],
  ): Promise<Results> {
    if (!this.isPossible) {
      throw new Error(
        'With a step of your own, evaluating needs an evalStep, such as createEvalStep({ model, loss }).',
      );
    }
    this.#module = module;
    const byLoader: Results = {};
    const states = [];
    for (const [index, loader] of loaders.entries()) {
      for (const part of [...this.#totals, this.#metrics]) part.reset();
      this.#loader = loader;
      this.#maxBatches = batchesWithin(limit, loader);
      this.engine.state.maxEpochs = null;
      await this.engine.run(loader);
      if (loaders.length === 1) return this.#compute(stage);
      Object.assign(byLoader, this.#compute(`${stage}/${index}`));
      states.push([this.#totals.map((part) => part.stateDict()), this.#metrics.counts()] as const);
    }
    // The accumulators still hold the last loader's.
    for (const [totals, counts] of states.slice(0, -1)) {
      this.#totals.forEach((part, index) => part.merge(totals[index]!));
      this.#metrics.merge(counts);
    }
    return { ...this.#compute(stage), ...byLoader };
  }

  dispose(): void {
    for (const step of this.#builtIn.values()) step.dispose();
  }

  /** Predictions can be far larger than all else, so they are computed only for a metric or a handler of the user's. */
  #builtInStep(): Step {
    const { model, loss, lossWeights, objective, compile } = this.#options;
    const withPredictions = !this.#metrics.isEmpty || this.engine.countHandlers(ANY_EVENT) > 1;
    if (!this.#builtIn.has(withPredictions)) {
      const options = objective
        ? { model, objective, compile }
        : { model, loss, lossWeights, compile, withPredictions };
      this.#builtIn.set(withPredictions, createEvalStep(options as EvalStepOptions) as Step & StepControls);
    }
    return this.#builtIn.get(withPredictions)!;
  }

  #update(step: EvaluationOutput, logged: EvaluationOutput['values']): void {
    const { loss, weight = 1, outputs = {} } = step;
    const values = { ...logged, ...step.values };
    const withLosses = Object.entries(outputs).filter(([, output]) => output.loss !== undefined);
    const [summedTerms, summedValues]: Record<string, number>[] = [{}, {}];
    if (withLosses.length === 0 && step.isSum) summedTerms![''] = loss;
    else if (withLosses.length === 0) this.#terms.update('', loss, weight);
    for (const [name, { loss = 0, lossWeight = 1, weight: ownWeight = weight, isSum }] of withLosses) {
      if (isSum) [summedTerms![name], summedValues![`${name}/loss`]] = [lossWeight * loss, loss];
      else {
        this.#terms.update(name, lossWeight * loss, ownWeight);
        this.#values.update(`${name}/loss`, loss, ownWeight);
      }
    }
    this.#summedTerms.update(summedTerms!);
    this.#summedValues.update(summedValues!);
    for (const [name, value] of Object.entries(values)) this.#values.update(name, value, weight);
    this.#metrics.update(step);
  }

  #compute(prefix: string): Results {
    const [means, meanValues, sums, summedValues] = this.#totals.map((part) =>
      computeAcrossRanks(part, getCommunicator()),
    );
    const terms = Object.values({ ...means, ...sums });
    if (terms.length === 0) throw nothingCounts(`the ${prefix} data`);
    const { loss: byLoss, objective, evalStep } = this.#options;
    const loss = (byLoss ?? objective ?? evalStep) && { loss: terms.reduce((sum, term) => sum + term) };
    const [values, metrics] = [{ ...meanValues, ...summedValues }, this.#metrics.compute()];
    const twice = Object.keys(values).find((name) => name in metrics);
    if (twice) throw new Error(`A metric and a logged value are both named "${twice}". Rename one.`);
    const results = Object.entries({ ...loss, ...values, ...metrics });
    return Object.fromEntries(results.map(([name, value]) => [`${prefix}/${name}`, value]));
  }
}

function batchesWithin(limit: number | undefined, loader: Batches): number {
  if (limit === undefined || limit >= 1) return limit ?? Infinity;
  const { length } = loader as { length?: number };
  if (length !== undefined) return Math.max(1, Math.floor(limit * length + 1e-9));
  throw new RangeError(
    `limitBatches is ${limit} of the batches, but the data has no length. Give a number of batches.`,
  );
}
