import type { ConfusionMatrixRecord } from './confusion-matrix.ts';
import type { Hyperparam, Hyperparams } from './flatten-hyperparams.ts';
import { lengthOf, type TextTableRecord } from './text-table.ts';

/** Of all the tables of one name. Each checkpoint, and each write of the page, holds them. */
const MAX_KEPT_CHARACTERS = 4_000_000;

export interface RunDetailsState {
  hyperparams: [string, Hyperparam][];
  matrices: ConfusionMatrixRecord[];
  /** States of earlier releases have none. */
  tables?: TextTableRecord[];
}

/** What a run records besides curves: its hyperparameters, its tables of texts, and the latest confusion matrix of each name. */
export class RunDetails {
  readonly hyperparams: Map<string, Hyperparam>;
  readonly matrices: Map<string, ConfusionMatrixRecord>;
  tables: readonly TextTableRecord[];

  constructor({ hyperparams, matrices, tables = [] }: RunDetailsState = { hyperparams: [], matrices: [] }) {
    this.hyperparams = new Map(hyperparams);
    this.matrices = new Map(structuredClone(matrices).map((matrix) => [matrix.name, matrix]));
    this.tables = structuredClone(tables);
  }

  addHyperparams(params: Hyperparams): void {
    for (const [name, value] of params) this.hyperparams.set(name, value);
  }

  /** Replaces a table of the same name and step. Past the limit the oldest go, except the first, which is the baseline. */
  addTable(table: TextTableRecord): void {
    const series = [...this.tables.filter(({ name, step }) => name === table.name && step !== table.step), table];
    series.sort((a, b) => a.step - b.step);
    let length = series.reduce((sum, kept) => sum + lengthOf(kept), 0);
    while (length > MAX_KEPT_CHARACTERS) length -= lengthOf(series.splice(1, 1)[0]!);
    this.tables = [...this.tables.filter(({ name }) => name !== table.name), ...series];
  }

  stateDict(): RunDetailsState {
    return structuredClone({
      hyperparams: [...this.hyperparams],
      matrices: [...this.matrices.values()],
      tables: [...this.tables],
    });
  }
}
