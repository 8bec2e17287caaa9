import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { METRICS_FILE } from '../csv/csv-files.ts';
import { readDetails } from '../csv/details-files.ts';
import { PROGRESS_FILE, readProgress } from '../csv/progress-file.ts';
import { readMetricsCsv, warnOfCutLine } from '../csv/read-metrics-csv.ts';
import { Curve } from './curve.ts';
import type { ReportRun } from './report-run.ts';

const MAX_RUNS = 200;

/** The curves of each file that has been read, with its size and time then. */
export type CurveCache = Map<string, { stamp: string; curves: Map<string, Curve> }>;

/** Reads every run that a CsvLogger left in the folders, at any depth. */
export function readRuns(paths: readonly string[], cache: CurveCache): ReportRun[] {
  const identify = (file: string): string => join(realpathSync(dirname(file)), basename(file));
  const files = [...new Map(paths.flatMap(findRuns).map((file) => [identify(file), resolve(file)])).values()];
  if (files.length > MAX_RUNS) {
    throw new RangeError(`Found ${files.length} runs, but a report holds at most ${MAX_RUNS}. Name fewer folders.`);
  }
  const names = distinctNames(files.map((file) => (basename(file) === METRICS_FILE ? dirname(file) : file)));
  return files.map((file, i) => {
    const dir = dirname(file);
    // First, so that a run which ends meanwhile is not shown as ended with its last rows missing.
    const progress = readProgress(dir);
    return { name: names[i]!, dir, curves: readChangedCurves(file, cache), details: readDetails(dir), progress };
  });
}

function findRuns(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no folder ${path}.`);
  const files = stats.isFile() ? [path] : [...new Set(walk(path))];
  if (files.length === 0) throw new Error(`There is no ${METRICS_FILE} in ${path}. Was the run logged by a CsvLogger?`);
  return files.sort(new Intl.Collator('en', { numeric: true }).compare);
}

/** A run that failed before its first step has a status and no metrics. */
function* walk(dir: string): Generator<string> {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    if ([METRICS_FILE, PROGRESS_FILE].includes(entry.name) && !entry.isDirectory()) yield join(dir, METRICS_FILE);
    else if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) yield* walk(join(dir, entry.name));
  }
}

/** Leaves out the start and the end that all the paths share. */
function distinctNames(dirs: string[]): string[] {
  if (dirs.length === 1) return [basename(dirs[0]!)];
  const paths = dirs.map((dir) => dir.split(sep));
  const shared = (index: number): boolean =>
    paths.every((parts) => parts.length > 1 && parts.at(index) === paths[0]!.at(index));
  while (shared(0)) for (const parts of paths) parts.shift();
  while (shared(-1)) for (const parts of paths) parts.pop();
  return paths.map((parts) => parts.join('/'));
}

function readChangedCurves(file: string, cache: CurveCache): Map<string, Curve> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return new Map();
  const stamp = `${stats.size} ${stats.mtimeMs}`;
  if (cache.get(file)?.stamp !== stamp) cache.set(file, { stamp, curves: readCurves(file) });
  return cache.get(file)!.curves;
}

function readCurves(file: string): Map<string, Curve> {
  const curves = new Map<string, Curve>();
  let row = 1;
  const toNumber = (cell: string): number => {
    const value = Number(cell);
    if (!Number.isNaN(value) || cell === 'NaN') return value;
    throw new Error(`Row ${row} of ${file} holds ${JSON.stringify(cell.slice(0, 40))}, which is not a number.`);
  };
  const { cutLine } = readMetricsCsv(file, (rows, columns) => {
    const stepPlace = columns.indexOf('step');
    for (const cells of rows) {
      row++;
      if (!/^\d+$/.test(cells[stepPlace]!)) throw new Error(`Row ${row} of ${file} needs a whole number as its step.`);
      const step = Number(cells[stepPlace]);
      columns.forEach((name, i) => {
        if (i === stepPlace || cells[i]!.trim() === '') return;
        if (!curves.has(name)) curves.set(name, new Curve());
        curves.get(name)!.add(step, toNumber(cells[i]!));
      });
    }
  });
  warnOfCutLine(file, cutLine);
  return curves;
}
