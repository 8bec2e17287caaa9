import type { Mode } from '../monitor.ts';

/** A checkpoint file that the run keeps. */
export interface KeptFile {
  name: string;
  iteration: number;
  /** The monitored value, if one was taken for this state. */
  score: number | null;
}

export interface RetentionPolicy {
  keepLast: number;
  keepBest: number;
  mode: Mode;
}

/** The best files, best first. `files` is oldest first, so the older wins a tie. */
export function bestFiles(files: readonly KeptFile[], count: number, mode: Mode): KeptFile[] {
  const sign = mode === 'min' ? 1 : -1;
  return files
    .filter(({ score }) => score !== null && sign * score < Infinity)
    .sort((a, b) => sign * (a.score! - b.score!) || 0)
    .slice(0, count);
}

/** Which of `files`, oldest first, to keep. The newest always stays, since it holds the list. */
export function retain(files: readonly KeptFile[], { keepLast, keepBest, mode }: RetentionPolicy): KeptFile[] {
  // A second save at one iteration replaces the first, so that "the last two" really reach back.
  const distinct = files.filter((file, index) => file.iteration !== files[index + 1]?.iteration);
  const keep = new Set([...distinct.slice(-Math.max(keepLast, 1)), ...bestFiles(files, keepBest, mode)]);
  return files.filter((file) => keep.has(file));
}
