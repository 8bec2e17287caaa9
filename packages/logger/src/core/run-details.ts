import type { ConfusionMatrixRecord } from './confusion-matrix.ts';
import type { Hyperparam, Hyperparams } from './flatten-hyperparams.ts';

export interface RunDetailsState {
  hyperparams: [string, Hyperparam][];
  matrices: ConfusionMatrixRecord[];
}

/** What a run records besides curves: its hyperparameters, and the latest confusion matrix of each name. */
export class RunDetails {
  readonly hyperparams: Map<string, Hyperparam>;
  readonly matrices: Map<string, ConfusionMatrixRecord>;

  constructor({ hyperparams, matrices }: RunDetailsState = { hyperparams: [], matrices: [] }) {
    this.hyperparams = new Map(hyperparams);
    this.matrices = new Map(structuredClone(matrices).map((matrix) => [matrix.name, matrix]));
  }

  addHyperparams(params: Hyperparams): void {
    for (const [name, value] of params) this.hyperparams.set(name, value);
  }

  stateDict(): RunDetailsState {
    return { hyperparams: [...this.hyperparams], matrices: structuredClone([...this.matrices.values()]) };
  }
}
