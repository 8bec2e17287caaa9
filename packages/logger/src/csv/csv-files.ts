import { join } from 'node:path';
import type { ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import type { Hyperparams } from '../core/flatten-hyperparams.ts';
import { RunDetails, type RunDetailsState } from '../core/run-details.ts';
import type { LogFiles } from '../files/file-logger.ts';
import { readDetails, writeHyperparams, writeMatrices } from './details-files.ts';
import { MetricsTable, type TablePosition } from './metrics-table.ts';

export const METRICS_FILE = 'metrics.csv';

interface CsvPosition {
  table: TablePosition;
  details: RunDetailsState;
}

/** What a CsvLogger keeps in its folder. */
export class CsvFiles implements LogFiles<CsvPosition> {
  readonly table: MetricsTable;
  readonly #dir: string;
  #cachedDetails: RunDetails | undefined;

  constructor(dir: string) {
    this.#dir = dir;
    this.table = new MetricsTable(join(dir, METRICS_FILE));
  }

  addHyperparams(params: Hyperparams): void {
    this.#details.addHyperparams(params);
    writeHyperparams(this.#dir, this.#details);
  }

  addMatrix(matrix: ConfusionMatrixRecord): void {
    this.#details.matrices.set(matrix.name, matrix);
    writeMatrices(this.#dir, this.#details);
  }

  position(): CsvPosition {
    return { table: this.table.position(), details: this.#details.stateDict() };
  }

  rewind(position: CsvPosition | null): void {
    this.table.rewind(position?.table ?? { rows: 0, columns: 1 });
    this.#cachedDetails = new RunDetails(position?.details);
    writeHyperparams(this.#dir, this.#details);
    writeMatrices(this.#dir, this.#details);
  }

  get #details(): RunDetails {
    return (this.#cachedDetails ??= readDetails(this.#dir));
  }
}
