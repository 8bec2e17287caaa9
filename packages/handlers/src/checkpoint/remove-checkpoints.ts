import { FolderLock } from '#platform/checkpoint/folder-lock';
import { onRankZero } from '../ranks.ts';
import { describeType } from '../values.ts';
import { CheckpointFolder } from './checkpoint-folder.ts';

/**
 * Deletes a run's checkpoints, and no other file. If another process, tab or worker is using the folder, it deletes
 * nothing and throws an error whose `code` is `EBUSY`.
 */
export async function removeCheckpoints(dir: string): Promise<void> {
  if (typeof dir !== 'string' || dir === '') throw new TypeError(`dir must be a path, but is ${describeType(dir)}.`);
  const folder = new CheckpointFolder(dir, console.warn);
  await new FolderLock(dir).during(() => onRankZero(() => folder.removeAll()), { makeFolder: false });
}
