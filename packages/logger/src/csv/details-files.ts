import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkStep } from '../core/checks.ts';
import { toConfusionMatrixRecord, type ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import { RunDetails } from '../core/run-details.ts';
import { replaceFile } from '../files/safe-writes.ts';

const HYPERPARAMS_FILE = 'hparams.json';
const MATRICES_FILE = 'confusion-matrices.json';

export function readDetails(dir: string): RunDetails {
  return new RunDetails({
    hyperparams: readEntries(join(dir, HYPERPARAMS_FILE), (params: object) => [...flattenHyperparams(params, '/')]),
    matrices: readEntries(join(dir, MATRICES_FILE), (matrices: ConfusionMatrixRecord[]) =>
      matrices.map(({ name, counts, step, labels }) => toConfusionMatrixRecord(name, counts, checkStep(step), labels)),
    ),
  });
}

export function writeHyperparams(dir: string, { hyperparams }: RunDetails): void {
  const file = join(dir, HYPERPARAMS_FILE);
  if (hyperparams.size === 0) rmSync(file, { force: true });
  else replaceFile(file, JSON.stringify(Object.fromEntries(hyperparams), null, 2) + '\n');
}

export function writeMatrices(dir: string, { matrices }: RunDetails): void {
  const file = join(dir, MATRICES_FILE);
  if (matrices.size === 0) rmSync(file, { force: true });
  else replaceFile(file, JSON.stringify([...matrices.values()]) + '\n');
}

function readEntries<Json, Entry>(file: string, toEntries: (json: Json) => Entry[]): Entry[] {
  if (!existsSync(file)) return [];
  try {
    return toEntries(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (cause) {
    throw new Error(`Cannot read ${file}; mend or remove it. ${(cause as Error).message}`, { cause });
  }
}
