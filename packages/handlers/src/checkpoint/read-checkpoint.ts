import { checkOptionNames } from '@x/options';
import { baseName, isFolder } from '@x/platform';
import { decodeCheckpoint, loadCheckpointFile, type CheckpointData, type Environment } from './checkpoint-file.ts';
import { CheckpointFolder } from './checkpoint-folder.ts';
import { bestFiles } from './retention.ts';

/** Where a checkpoint is and when it was taken. */
export interface CheckpointInfo {
  /** The file's path. */
  file: string;
  /** The engine's epoch at the save. */
  epoch: number;
  /** The engine's iteration at the save. */
  iteration: number;
  /** The monitored value, if one was taken for this state. */
  score: number | undefined;
  /** The `environment` option of the run that wrote the file. */
  environment: Environment;
}

/** A checkpoint with its state. */
export interface CheckpointContents extends CheckpointInfo {
  /** Each part's state dict, by the part's name. */
  state: Record<string, unknown>;
}

export interface ReadCheckpointOptions {
  /** Which file of a folder to read: the newest whole one (the default), or the one with the best score. */
  which?: 'last' | 'best';
  /** Is told when a damaged file is passed over. The default is `console`. */
  logger?: { warn(message: string): void };
}

export function describeCheckpoint(file: string, { manifest }: CheckpointData): CheckpointInfo {
  const { epoch, iteration, environment, kept } = manifest;
  return { file, epoch, iteration, score: kept.at(-1)?.score ?? undefined, environment };
}

async function readFile(file: string): Promise<CheckpointContents> {
  const data = decodeCheckpoint(file, await loadCheckpointFile(file));
  return { ...describeCheckpoint(file, data), state: data.state };
}

/** Reads a checkpoint file, or one from a checkpoint folder. It needs no engine and changes nothing on the disk. */
export async function readCheckpoint(path: string, options: ReadCheckpointOptions = {}): Promise<CheckpointContents> {
  checkOptionNames('readCheckpoint', options, ['which', 'logger']);
  const { which = 'last', logger = console } = options;
  if (which !== 'last' && which !== 'best') throw new RangeError(`which must be 'last' or 'best', not '${which}'.`);
  if (!(await isFolder(path))) return readFile(path);

  const folder = new CheckpointFolder(path, (message) => logger.warn(message));
  const newest = await folder.loadNewest();
  if (!newest) throw new Error(`${path} holds no checkpoint. Give the folder that was the Checkpoint's dir.`);
  const last = { ...describeCheckpoint(folder.path(newest.name), newest.data), state: newest.data.state };
  if (which === 'last') return last;

  const { kept, ranking } = newest.data.manifest;
  const [best] = ranking ? bestFiles(kept, 1, ranking.mode) : [];
  if (!best) throw new Error(`No checkpoint in ${path} has a score. Train with a monitor, or read the last one.`);
  return best.name === baseName(last.file) ? last : readFile(folder.path(best.name));
}
