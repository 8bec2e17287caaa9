import { resolve } from 'node:path';
import { checkOptionsObject } from '@x/options';
import { checkPageFile } from './check-page-file.ts';
import { readRanking } from './ranking.ts';
import { readRuns, type RunCache } from './read-runs.ts';
import { writePage } from './write-page.ts';

/** Writes one HTML page of every `metrics.csv` in the folders, as `x-train-report` does. Gives the number of runs. */
export function writeReport(folders: readonly string[], file: string, options: { title?: string } = {}): number {
  checkOptionsObject('writeReport', options, ['title']);
  if (!Array.isArray(folders) || folders.length === 0) {
    throw new TypeError("writeReport needs a list of one or more folders, such as ['runs'].");
  }
  return reportBuilder(folders, file, options.title)();
}

/** Each call of the result writes the page, and reads only the metrics that have changed since the last. */
export function reportBuilder(
  folders: readonly string[],
  file: string,
  title?: string,
  refreshMs?: number,
): () => number {
  const page = resolve(checkPageFile(file));
  const heading = title ?? (folders.length > 3 ? `${folders[0]} to ${folders.at(-1)}` : folders.join(', '));
  const cache: RunCache = new Map();
  return () => {
    const runs = readRuns(folders, cache);
    writePage(page, runs, { title: heading, refreshMs, ranking: readRanking(runs) });
    return runs.length;
  };
}
