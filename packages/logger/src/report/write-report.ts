import { replaceFile } from '../files/safe-writes.ts';
import { checkPageFile } from './check-page-file.ts';
import { readRuns } from './read-runs.ts';
import { renderReport } from './render-report.ts';

/** Writes one HTML page of every `metrics.csv` in the folders, as `x-train-report` does. Gives the number of runs. */
export function writeReport(folders: readonly string[], file: string, { title }: { title?: string } = {}): number {
  const page = checkPageFile(file);
  const runs = readRuns(folders);
  replaceFile(page, renderReport(runs, { title: title ?? (runs.length === 1 ? folders[0]! : `${runs.length} runs`) }));
  return runs.length;
}
