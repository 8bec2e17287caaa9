import { join } from 'node:path';
import { writeAtomicallySync } from '@x/platform';
import { checkBest, checkEnding, checkSpeed, type ProgressRecord } from '../core/run-progress.ts';
import { readJsonFile } from './read-json-file.ts';

export const PROGRESS_FILE = 'run-progress.json';

export function readProgress(dir: string): ProgressRecord | undefined {
  return readJsonFile(join(dir, PROGRESS_FILE), (record: ProgressRecord) => {
    const { status, ending, heardAt, nextWithinMs, best, timeline, speed } = record;
    const numbers = [heardAt, nextWithinMs, timeline.stride, timeline.count, ...timeline.steps, ...timeline.seconds];
    if (typeof status !== 'string' || !numbers.every(Number.isFinite)) throw new TypeError('A field is missing.');
    return {
      ...record,
      ending: checkEnding(ending),
      best: best ? checkBest(best) : null,
      speed: speed && checkSpeed(speed),
    };
  });
}

export function writeProgress(dir: string, record: ProgressRecord): void {
  writeAtomicallySync(join(dir, PROGRESS_FILE), JSON.stringify(record) + '\n');
}
