import { DAY_MILLISECONDS } from '../columns/parse-date.ts';
import { compareText, foldName } from '../fold.ts';
import { MAX_FEATURES } from '../limits.ts';
import type { Table, TableColumn } from '../table.ts';
import { counted, quote } from '../wording.ts';
import { CYCLES, type Cycle } from './date-cycles.ts';
import { widthOf, type Feature, type Scaling } from './state.ts';

/** The mean and the standard deviation of the values that are there, by Welford's method. A constant has `std` 1. */
export function fitScaling(
  table: Table,
  name: string,
  rows: Uint32Array,
  values = table.numbers(name),
): Scaling & { count: number } {
  let count = 0;
  let mean = 0;
  let squares = 0;
  for (const row of rows) {
    const value = values[row]!;
    if (Number.isNaN(value)) continue;
    const step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  if (!Number.isFinite(squares)) {
    throw new RangeError(`Column ${quote(name)} of ${table.file} has numbers too large to scale. Use a larger unit.`);
  }
  return { count, mean, std: Math.sqrt(squares / count) || 1 };
}

function fitFeature(table: Table, { name, type, unit }: TableColumn, rows: Uint32Array): Feature {
  if (type === 'number') {
    const { count, mean, std } = fitScaling(table, name, rows);
    return { name, type, unit, mean, std, flagsMissing: count < rows.length };
  }
  if (type === 'date') {
    const { times, order } = table.dates(name);
    const { count, mean, std } = fitScaling(table, name, rows, times);
    const hasTimesOfDay = rows.some((row) => CYCLES.day(times[row]!) > 0);
    const cycles: Cycle[] = hasTimesOfDay ? ['day', 'week', 'year'] : ['week', 'year'];
    // If all training rows have one date, another must not be millions of milliseconds away from it.
    const spread = std === 1 ? 365 * DAY_MILLISECONDS : std;
    return { name, type, mean, std: spread, cycles, ...(order && { order }), flagsMissing: count < rows.length };
  }
  const { labels, codes } = table.categories(name);
  const seen = new Set<number>();
  for (const row of rows) seen.add(codes[row]!);
  return { name, type: 'category', labels: labels.filter((_, code) => seen.has(code)), flagsMissing: seen.has(-1) };
}

/** In the order of their names, so that the order of a file's columns has no effect. */
export function fitFeatures(table: Table, target: string, rows: Uint32Array): Feature[] {
  const features = table.columns
    .filter(({ name, type }) => type !== 'ignore' && type !== 'text' && name !== target)
    .map((column) => ({ key: foldName(column.name), column }))
    .sort((a, b) => compareText(a.key, b.key) || compareText(a.column.name, b.column.name))
    .map(({ column }) => fitFeature(table, column, rows));
  const width = features.reduce((sum, feature) => sum + widthOf(feature), 0);
  if (width === 0) {
    throw new Error(`No column is left to learn from. Give one a type in the option types.\n${table.describe()}`);
  }
  if (width > MAX_FEATURES) {
    throw new RangeError(
      `A row of ${table.file} encodes to ${counted(width, 'number')}, over the limit of ${counted(MAX_FEATURES, 'number')}. ` +
        'Give the columns with the most categories the type "ignore".',
    );
  }
  return features;
}
