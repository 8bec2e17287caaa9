import type { Batches, DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { Events, type Engine, type EngineStep } from '@x/events';
import { computeAcrossRanks } from '@x/metrics';
import { createEvalStep, takeLoggedValues, type EvalStep } from '@x/tfjs-backend';
import { MetricSet } from '../common/metric-set.ts';
import type { Results } from '../common/results.ts';
import { stepEngine } from '../common/step-engine.ts';
import type { AnyTrainerOptions, EvaluationOutput } from '../common/trainer-options.ts';
import { Means } from './means.ts';

/** Computes the loss and the metrics of loaders, over all ranks. */
export class Evaluation {
  readonly engine: Engine<unknown, EvaluationOutput>;
  /** False with a custom training step and no `evalStep`. */
  readonly isPossible: boolean;
  /** What adds up to the loss. Each output's term has a denominator of its own. */
  readonly #terms = new Means();
  readonly #values = new Means();
  readonly #metrics: MetricSet;
  readonly #limits: AnyTrainerOptions['limitBatches'];
  readonly #builtIn: EvalStep | undefined;
  #module: DataModule | undefined;
  #maxBatches = Infinity;

  constructor(options: AnyTrainerOptions) {
    if (options.step === undefined && !options.evalStep) {
      const { model, loss, lossWeights, compile } = options;
      this.#builtIn = createEvalStep({ model, loss, lossWeights, compile });
    }
    const step = options.evalStep ?? this.#builtIn;
    this.isPossible = step !== undefined;
    this.#metrics = new MetricSet(options.metrics);
    this.#limits = options.limitBatches;
    this.engine = stepEngine('evaluate', step as EngineStep<unknown, EvaluationOutput>, () => this.#module);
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
    limit = this.#limits?.[stage],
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
      for (const part of [this.#terms, this.#values, this.#metrics]) part.reset();
      this.#maxBatches = batchesWithin(limit, loader);
      this.engine.state.maxEpochs = null;
      await this.engine.run(loader);
      if (loaders.length === 1) return this.#compute(stage);
      Object.assign(byLoader, this.#compute(`${stage}/${index}`));
      states.push([this.#terms.stateDict(), this.#values.stateDict(), this.#metrics.counts()] as const);
    }
    // The accumulators still hold the last loader's.
    for (const [terms, values, counts] of states.slice(0, -1)) {
      this.#terms.merge(terms);
      this.#values.merge(values);
      this.#metrics.merge(counts);
    }
    return { ...this.#compute(stage), ...byLoader };
  }

  dispose(): void {
    this.#builtIn?.dispose();
  }

  #update(step: EvaluationOutput, logged: EvaluationOutput['values']): void {
    const { loss, weight = 1, outputs = {} } = step;
    const values = { ...logged, ...step.values };
    const withLosses = Object.entries(outputs).filter(([, output]) => output.loss !== undefined);
    if (withLosses.length === 0) this.#terms.update('', loss, weight);
    for (const [name, { loss = 0, lossWeight = 1, weight: ownWeight = weight }] of withLosses) {
      this.#terms.update(name, lossWeight * loss, ownWeight);
      this.#values.update(`${name}/loss`, loss, ownWeight);
    }
    for (const [name, value] of Object.entries(values)) this.#values.update(name, value, weight);
    this.#metrics.update(step);
  }

  #compute(prefix: string): Results {
    const terms = Object.values(computeAcrossRanks(this.#terms, getCommunicator()));
    const loss = terms.length > 0 ? terms.reduce((sum, term) => sum + term) : NaN;
    const [values, metrics] = [computeAcrossRanks(this.#values, getCommunicator()), this.#metrics.compute()];
    const twice = Object.keys(values).find((name) => name in metrics);
    if (twice) throw new Error(`A metric and a logged value are both named "${twice}". Rename one.`);
    const results = Object.entries({ loss, ...values, ...metrics });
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
