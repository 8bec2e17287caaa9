import { checkName } from './checks.ts';

const MAX_CLASSES = 5000;
const LISTED_PAIRS = 10;

interface ConfusedPair {
  truth: string;
  predicted: string;
  count: number;
  share: number;
}

export interface ConfusionMatrixRecord {
  name: string;
  step: number;
  labels: string[];
  counts: number[][];
}

/** Checks and copies a confusion matrix. */
export function toConfusionMatrixRecord(
  name: string,
  matrix: readonly (readonly number[])[],
  step: number,
  labels?: readonly string[],
): ConfusionMatrixRecord {
  checkName(name);
  const size = Array.isArray(matrix) ? matrix.length : 0;
  if (size === 0 || size > MAX_CLASSES) {
    throw new RangeError(`Confusion matrix "${name}" must be an array of 1 to ${MAX_CLASSES} rows.`);
  }
  if (!matrix.every((row) => row?.length === size && row.every((count) => Number.isFinite(count) && count >= 0))) {
    throw new TypeError(`Each row of confusion matrix "${name}" must hold ${size} finite numbers from 0 up.`);
  }
  if (labels && labels.length !== size) {
    throw new RangeError(`Confusion matrix "${name}" has ${size} classes but ${labels.length} labels.`);
  }
  return {
    name,
    step,
    labels: Array.from(labels ?? matrix.keys(), String),
    counts: matrix.map((row) => Array.from(row)),
  };
}

/** Each count as a share of its true class, so that rare classes show as clearly as common ones. */
export function rowShares(counts: readonly number[][]): number[][] {
  return counts.map((row) => {
    const total = row.reduce((sum, count) => sum + count, 0);
    return row.map((count) => (total > 0 ? count / total : 0));
  });
}

/** The largest counts off the diagonal, each with its share of the true class. */
export function mostConfused({ labels, counts }: ConfusionMatrixRecord): ConfusedPair[] {
  const pairs: ConfusedPair[] = [];
  counts.forEach((row, truth) => {
    const total = row.reduce((sum, count) => sum + count, 0);
    row.forEach((count, predicted) => {
      if (predicted === truth || count <= (pairs[LISTED_PAIRS - 1]?.count ?? 0)) return;
      pairs.push({ truth: labels[truth]!, predicted: labels[predicted]!, count, share: count / total });
      pairs.sort((a, b) => b.count - a.count).splice(LISTED_PAIRS);
    });
  });
  return pairs;
}
