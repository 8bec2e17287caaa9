import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { METRICS_FILE } from '../csv/csv-files.ts';
import { readDetails } from '../csv/details-files.ts';
import { readMetricsCsv, warnOfCutLine } from '../csv/read-metrics-csv.ts';
import { Curve } from './curve.ts';
import type { ReportRun } from './report-run.ts';

const MAX_RUNS = 200;

/** Reads every run that a CsvLogger left in the folders, at any depth. */
export function readRuns(paths: readonly string[]): ReportRun[] {
  const files = [...new Map(paths.flatMap(findRuns).map((file) => [realpathSync(file), file])).values()];
  if (files.length > MAX_RUNS) {
    throw new RangeError(`Found ${files.length} runs, but a report holds at most ${MAX_RUNS}. Name fewer folders.`);
  }
  const names = distinctNames(files.map((file) => dirname(resolve(file))));
  return files.map((file, i) => ({ name: names[i]!, curves: readCurves(file), details: readDetails(dirname(file)) }));
}

function findRuns(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no folder ${path}.`);
  const files = stats.isFile() ? [path] : [...walk(path)];
  if (files.length === 0) throw new Error(`There is no ${METRICS_FILE} in ${path}. Was the run logged by a CsvLogger?`);
  return files.sort(new Intl.Collator('en', { numeric: true }).compare);
}

function* walk(dir: string): Generator<string> {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    if (entry.name === METRICS_FILE && !entry.isDirectory()) yield join(dir, entry.name);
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
