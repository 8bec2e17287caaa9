import Papa from 'papaparse';
import writeFileAtomic from 'write-file-atomic';
import type { TrialRow } from './trial.ts';

/** One row for each trial. It holds no time and no path, so one sweep always gives the same bytes. */
export function writeTable(file: string, rows: readonly TrialRow[]): void {
  const params = Object.keys(rows[0]!.params);
  const metrics = [...new Set(rows.flatMap((row) => Object.keys(row.metrics)))];
  const taken = ['trial', 'status', 'epochs', 'error', ...metrics];
  const header = params.map((name) => (taken.includes(name) ? `params/${name}` : name));
  const cellOf = (value: unknown): unknown => (typeof value === 'object' ? JSON.stringify(value) : value);
  const lines = rows.map((row) => [
    row.id,
    row.status,
    row.epochs,
    ...params.map((name) => cellOf(row.params[name])),
    ...metrics.map((name) => row.metrics[name]),
    row.error,
  ]);
  const table = [['trial', 'status', 'epochs', ...header, ...metrics, 'error'], ...lines];
  writeFileAtomic.sync(file, `${Papa.unparse(table, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' })}\n`);
}
