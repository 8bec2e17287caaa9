import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { METRICS_FILE } from '../csv/csv-files.ts';
import { readDetails } from '../csv/details-files.ts';
import { PROGRESS_FILE, readProgress } from '../csv/progress-file.ts';
import { readMetricsCsv, warnOfCutLine } from '../csv/read-metrics-csv.ts';
import { Curve } from './curve.ts';
import type { ReportRun } from './report-run.ts';

const MAX_RUNS = 200;

/** What is known of each file that has been read: how its run is shown, and its curves at some size and time. */
export type RunCache = Map<string, { name: string; serial: number; stamp?: string; curves: Map<string, Curve> }>;

/** Reads every run that a CsvLogger left in the folders, at any depth. */
export function readRuns(paths: readonly string[], cache: RunCache): ReportRun[] {
  const identify = (file: string): string => join(realpathSync(dirname(file)), basename(file));
  const files = [...new Map(paths.flatMap(findRuns).map((file) => [identify(file), resolve(file)])).values()];
  if (files.length > MAX_RUNS) {
    throw new RangeError(`Found ${files.length} runs, but a report holds at most ${MAX_RUNS}. Name fewer folders.`);
  }
  const root = commonFolder(paths);
  return files.map((file) => {
    if (!cache.has(file)) {
      const taken = [...cache.values()].map(({ name }) => name);
      cache.set(file, { name: nameOf(file, root, taken), serial: cache.size, curves: new Map() });
    }
    const known = cache.get(file)!;
    const dir = dirname(file);
    // First, so that a run which ends meanwhile is not shown as ended with its last rows missing.
    const progress = readProgress(dir);
    const stats = statSync(file, { throwIfNoEntry: false });
    const stamp = stats && `${stats.size} ${stats.mtimeMs}`;
    if (known.stamp !== stamp) Object.assign(known, { curves: stats ? readCurves(file) : new Map(), stamp });
    return { name: known.name, serial: known.serial, dir, curves: known.curves, details: readDetails(dir), progress };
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

function commonFolder(paths: readonly string[]): string {
  const [first = [], ...others] = paths.map((path) => resolve(path).split(sep));
  const end = first.findIndex((part, i) => others.some((parts) => parts[i] !== part));
  return first.slice(0, end < 0 ? undefined : end).join(sep) + sep;
}

/** A run's path from the folders that were named, without the loggers' default names. No other run has a say in it. */
function nameOf(file: string, root: string, taken: readonly string[]): string {
  const place = basename(file) === METRICS_FILE ? dirname(file) : file;
  const path = place.startsWith(root) ? place.slice(root.length).replaceAll(sep, '/') : basename(place);
  const short = path.replace(/(^|\/)logs\/(?=version_\d+$)/, '$1').replace(/\/version_0$/, '');
  return [short, path].find((name) => !taken.includes(name)) ?? place;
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
