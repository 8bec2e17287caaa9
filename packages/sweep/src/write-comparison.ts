import { existsSync, readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { writeReport } from '@x/logger';
import type { TrialRow } from './trial.ts';

/** As many runs as a page holds. */
const MAX_RUNS = 200;

/** Writes the page of the first trials that have logs, and gives its path. */
export function writeComparison(dir: string, ranked: readonly TrialRow[]): string | undefined {
  const logs: string[] = [];
  for (const trial of ranked) {
    if (logs.length >= MAX_RUNS || !existsSync(trial.dir)) break;
    const files = readdirSync(trial.dir, { recursive: true, encoding: 'utf8' });
    logs.push(...files.filter((file) => basename(file) === 'metrics.csv').map((file) => resolve(trial.dir, file)));
  }
  if (logs.length === 0) return undefined;
  const file = resolve(dir, 'report.html');
  writeReport(logs.slice(0, MAX_RUNS), file, { title: basename(resolve(dir)) });
  return file;
}
