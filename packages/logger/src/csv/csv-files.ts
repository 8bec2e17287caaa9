import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import type { Hyperparams } from '../core/flatten-hyperparams.ts';
import { RunDetails, type RunDetailsState } from '../core/run-details.ts';
import { RunProgress, type ProgressState } from '../core/run-progress.ts';
import type { TextTableRecord } from '../core/text-table.ts';
import type { LogFiles } from '../files/file-logger.ts';
import { readDetails, writeHyperparams, writeMatrices, writeTables } from './details-files.ts';
import { MetricsTable, type TablePosition } from './metrics-table.ts';
import { PROGRESS_FILE, readProgress, writeProgress } from './progress-file.ts';

export const METRICS_FILE = 'metrics.csv';
const HEARTBEAT_MS = 5000;

interface CsvPosition {
  table: TablePosition;
  details: RunDetailsState;
  progress?: ProgressState;
}

/** What a CsvLogger keeps in its folder. */
export class CsvFiles implements LogFiles<CsvPosition> {
  readonly table: MetricsTable;
  readonly #dir: string;
  #cachedDetails: RunDetails | undefined;
  #cachedProgress: RunProgress | undefined;

  constructor(dir: string) {
    this.#dir = dir;
    this.table = new MetricsTable(join(dir, METRICS_FILE));
  }

  get progress(): RunProgress {
    return this.#cachedProgress ?? this.#openProgress(readProgress(this.#dir));
  }

  addHyperparams(params: Hyperparams): void {
    this.#details.addHyperparams(params);
    writeHyperparams(this.#dir, this.#details);
    this.progress.touch();
  }

  addMatrix(matrix: ConfusionMatrixRecord): void {
    this.#details.matrices.set(matrix.name, matrix);
    writeMatrices(this.#dir, this.#details);
    this.progress.touch();
  }

  addTable(table: TextTableRecord): void {
    this.#details.addTable(table);
    writeTables(this.#dir, this.#details);
    this.progress.touch();
  }

  position(): CsvPosition {
    return { table: this.table.position(), details: this.#details.stateDict(), progress: this.progress.stateDict() };
  }

  rewind(position: CsvPosition | null): void {
    this.table.rewind(position?.table ?? { rows: 0, columns: 1 });
    this.#cachedDetails = new RunDetails(position?.details);
    writeHyperparams(this.#dir, this.#details);
    writeMatrices(this.#dir, this.#details);
    writeTables(this.#dir, this.#details);
    const progress = this.#openProgress(position?.progress);
    if (!position) return rmSync(join(this.#dir, PROGRESS_FILE), { force: true });
    progress.touch();
    progress.flush();
  }

  #openProgress(state: ProgressState | undefined): RunProgress {
    this.#cachedProgress ??= new RunProgress({
      file: join(this.#dir, PROGRESS_FILE),
      periodMs: HEARTBEAT_MS,
      write: (record) => writeProgress(this.#dir, record),
    });
    this.#cachedProgress.loadStateDict(state);
    return this.#cachedProgress;
  }

  get #details(): RunDetails {
    return (this.#cachedDetails ??= readDetails(this.#dir));
  }
}
