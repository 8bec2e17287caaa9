import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomicallySync } from '@x/platform';
import { checkStep } from '../core/checks.ts';
import { toConfusionMatrixRecord, type ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { TextRow } from '../core/logger.ts';
import { RunDetails } from '../core/run-details.ts';
import { toTextTableRecord } from '../core/text-table.ts';
import { readJsonFile } from './read-json-file.ts';

const HYPERPARAMS_FILE = 'hparams.json';
const MATRICES_FILE = 'confusion-matrices.json';
const TABLES_FILE = 'tables.json';

export function readDetails(dir: string): RunDetails {
  return new RunDetails({
    hyperparams:
      readJsonFile(join(dir, HYPERPARAMS_FILE), (params: object) => [...flattenHyperparams(params, '/')]) ?? [],
    matrices:
      readJsonFile(join(dir, MATRICES_FILE), (matrices: ConfusionMatrixRecord[]) =>
        matrices.map(({ name, counts, step, labels }) =>
          toConfusionMatrixRecord(name, counts, checkStep(step), labels),
        ),
      ) ?? [],
    tables: readJsonFile(join(dir, TABLES_FILE), (tables: { name: string; step: number; rows: TextRow[] }[]) =>
      tables.map(({ name, rows, step }) => toTextTableRecord(name, rows, checkStep(step))),
    ),
  });
}

export function writeHyperparams(dir: string, { hyperparams }: RunDetails): void {
  const file = join(dir, HYPERPARAMS_FILE);
  if (hyperparams.size === 0) rmSync(file, { force: true });
  else writeAtomicallySync(file, JSON.stringify(Object.fromEntries(hyperparams), null, 2) + '\n');
}

export function writeMatrices(dir: string, { matrices }: RunDetails): void {
  const file = join(dir, MATRICES_FILE);
  if (matrices.size === 0) rmSync(file, { force: true });
  else writeAtomicallySync(file, JSON.stringify([...matrices.values()]) + '\n');
}

export function writeTables(dir: string, { tables }: RunDetails): void {
  const file = join(dir, TABLES_FILE);
  if (tables.length === 0) return rmSync(file, { force: true });
  const stored = tables.map(({ name, step, columns, rows }) => ({
    name,
    step,
    rows: rows.map((cells) => Object.fromEntries(columns.map((column, i) => [column, cells[i]]))),
  }));
  writeAtomicallySync(file, JSON.stringify(stored) + '\n');
}
