import type { Batches, DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { Engine, Events, type EngineStep } from '@x/events';
import { computeAcrossRanks, Mean, type Accumulator } from '@x/metrics';
import { createEvalStep, tensorScope, type EvalStep } from '@x/tfjs-backend';
import { withTransfer } from './data.ts';
import type { AnyTrainerOptions, EvaluationOutput, MetricsByName } from './trainer-options.ts';

/** The loss and each metric over all of a stage's data, and over each of several loaders, as in `val/0/loss`. */
export type EvaluationResults<Stage extends string, Metrics extends MetricsByName> = {
  [Name in (keyof Metrics & string) | 'loss' as `${Stage}/${Name}`]: ValueOf<Metrics, Name>;
} & {
  [Name in (keyof Metrics & string) | 'loss' as `${Stage}/${number}/${Name}`]?: ValueOf<Metrics, Name>;
};

type ValueOf<Metrics extends MetricsByName, Name> = Name extends 'loss'
  ? number
  : ReturnType<Metrics[Name & string]['compute']>;

export type Results = Record<string, unknown>;

/** Computes the loss and the metrics of loaders, over all ranks. */
export class Evaluation {
  readonly engine: Engine<unknown, EvaluationOutput>;
  /** False with a custom training step and no `evalStep`. */
  readonly isPossible: boolean;
  readonly #accumulators: [name: string, Accumulator<unknown>][];
  readonly #builtIn: EvalStep | undefined;
  #module: DataModule | undefined;

  constructor(options: AnyTrainerOptions) {
    const { metrics = {} } = options;
    if (options.step === undefined && !options.evalStep) {
      this.#builtIn = createEvalStep({ model: options.model, loss: options.loss, compile: options.compile });
    }
    const step = options.evalStep ?? this.#builtIn;
    const meanLoss = new Mean();
    this.isPossible = step !== undefined;
    this.#accumulators = [['loss', meanLoss], ...Object.entries(metrics)];
    const evaluate = withTransfer(step as EngineStep<unknown, EvaluationOutput>, () => this.#module);
    this.engine = new Engine(evaluate, { scope: tensorScope() });
    this.engine.on(Events.ITERATION_COMPLETED, function updateMetrics({ state: { output } }) {
      meanLoss.update(output.loss, output.weight);
      for (const metric of Object.values(metrics)) metric.update(output.predictions!, output.targets!);
    });
  }

  /** `epochLength` limits how many batches of each loader are read. */
  async run(stage: string, loaders: readonly Batches[], module?: DataModule, epochLength?: number): Promise<Results> {
    if (!this.isPossible) {
      throw new Error(
        'With a step of your own, evaluating needs an evalStep, such as createEvalStep({ model, loss }).',
      );
    }
    this.#module = module;
    const byLoader: Results = {};
    const states = [];
    for (const [index, loader] of loaders.entries()) {
      for (const [, accumulator] of this.#accumulators) accumulator.reset();
      this.engine.state.maxEpochs = null;
      await this.engine.run(loader, { epochLength });
      if (loaders.length === 1) return this.#compute(stage);
      Object.assign(byLoader, this.#compute(`${stage}/${index}`));
      states.push(this.#accumulators.map(([, accumulator]) => accumulator.stateDict()));
    }
    // The accumulators still hold the last loader's.
    for (const state of states.slice(0, -1)) this.#accumulators.forEach(([, own], i) => own.merge(state[i]!));
    return { ...this.#compute(stage), ...byLoader };
  }

  dispose(): void {
    this.#builtIn?.dispose();
  }

  #compute(prefix: string): Results {
    const communicator = getCommunicator();
    return Object.fromEntries(
      this.#accumulators.map(([name, accumulator]) => [
        `${prefix}/${name}`,
        computeAcrossRanks(accumulator, communicator),
      ]),
    );
  }
}
