import { formatCsv } from '@x/datamodule/table';
import { writeText } from './sweep-folder.ts';
import type { TrialRow } from './trial.ts';

/** One row for each trial. It holds no time and no path, so one sweep always gives the same bytes. */
export function writeTable(file: string, rows: readonly TrialRow[]): Promise<void> {
  const params = Object.keys(rows[0]!.params);
  const metrics = [...new Set(rows.flatMap((row) => Object.keys(row.metrics)))];
  const taken = ['trial', 'status', 'epochs', 'error', ...metrics];
  const header = params.map((name) => (taken.includes(name) ? `params/${name}` : name));
  const cellOf = (value: unknown): string | number =>
    typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
  const lines = rows.map((row) => [
    row.id,
    row.status,
    row.epochs,
    ...params.map((name) => cellOf(row.params[name])),
    ...metrics.map((name) => row.metrics[name] ?? ''),
    row.error ?? '',
  ]);
  const table = [['trial', 'status', 'epochs', ...header, ...metrics, 'error'], ...lines];
  return writeText(file, formatCsv(table));
}
