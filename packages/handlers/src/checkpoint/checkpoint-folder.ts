import {
  ensureWritable,
  joinPath,
  listFolder,
  removeFile,
  renameFile,
  TEMPORARY_SUFFIX,
  writeError,
} from '@x/platform';
import { DamagedFileError } from '../safetensors/header.ts';
import type { Safetensors } from '../safetensors/load-safetensors.ts';
import { listSome, messageOf } from '../values.ts';
import { decodeCheckpoint, loadCheckpointFile, type CheckpointData } from './checkpoint-file.ts';
import { parseFileName } from './file-name.ts';

export type Warn = (message: string) => void;

export interface NewestCheckpoint {
  name: string;
  contents: Safetensors;
  data: CheckpointData;
  /** Newer files that could not be used. */
  damaged: string[];
}

/** The files of a checkpoint folder. It touches only names that a Checkpoint gives. */
export class CheckpointFolder {
  readonly dir: string;
  readonly #warn: Warn;

  constructor(dir: string, warn: Warn) {
    this.dir = dir;
    this.#warn = warn;
  }

  path(name: string): string {
    return joinPath(this.dir, name);
  }

  /** The checkpoints' names, newest first. */
  async list(): Promise<string[]> {
    const names = (await this.#allNames()).filter((name) => parseFileName(name));
    return names.sort((a, b) => parseFileName(b)!.serial - parseFileName(a)!.serial);
  }

  /** Makes sure that files can be written, and that all checkpoints here are among `known`. */
  async claim(known: ReadonlySet<string>): Promise<void> {
    try {
      await ensureWritable(this.dir);
    } catch (error) {
      throw writeError(`checkpoints to ${this.dir}`, error);
    }
    const foreign = (await this.list()).filter((name) => !known.has(name));
    if (foreign.length === 0) return;
    throw new Error(
      `${this.dir} holds checkpoints of another run (${listSome(foreign)}). ` +
        'Resume that run, choose another folder, or delete them yourself.',
    );
  }

  /** Loads the newest whole checkpoint. Only damage is passed over: a file that is out of reach may be fine. */
  async loadNewest(): Promise<NewestCheckpoint | undefined> {
    const damaged: string[] = [];
    const reasons: string[] = [];
    for (const name of await this.list()) {
      try {
        const contents = await loadCheckpointFile(this.path(name));
        const data = decodeCheckpoint(this.path(name), contents);
        for (const reason of reasons) this.#warn(`${reason} Falling back on ${name}.`);
        return { name, contents, data, damaged };
      } catch (error) {
        if (!(error instanceof DamagedFileError)) throw error;
        damaged.push(name);
        reasons.push(error.message);
      }
    }
    if (damaged.length === 0) return undefined;
    const error = new Error(
      `Every checkpoint in ${this.dir} is damaged. Restore one from a backup, or move them away to start afresh.\n` +
        listSome(reasons, '\n'),
    );
    throw Object.assign(error, { code: 'EDAMAGED' });
  }

  /** Takes damaged files out of the sequence, but keeps them for whoever wants to look. */
  async setAside(names: readonly string[]): Promise<void> {
    for (const name of names) await this.#tidy(name, (path) => renameFile(path, `${path}.damaged`));
  }

  async remove(names: readonly string[]): Promise<void> {
    for (const name of names) await this.#tidy(name, removeFile);
  }

  /** The newest goes last, so that a removal which is cut short leaves the run where it was. */
  async removeAll(): Promise<void> {
    await this.removeTemporaries();
    const damaged = (await this.#allNames()).filter((name) => name.endsWith('.damaged'));
    const setAside = damaged.filter((name) => parseFileName(name.slice(0, -'.damaged'.length)));
    for (const name of [...setAside, ...(await this.list()).reverse()]) await removeFile(this.path(name));
  }

  /** Removes what a killed save left half written. */
  async removeTemporaries(): Promise<void> {
    const names = (await this.#allNames()).filter((name) => TEMPORARY_SUFFIX.test(name));
    await this.remove(names.filter((name) => parseFileName(name.replace(TEMPORARY_SUFFIX, ''))));
  }

  // Failing to tidy up loses nothing, so it does not end a run.
  async #tidy(name: string, action: (path: string) => Promise<void>): Promise<void> {
    await action(this.path(name)).catch((error) => this.#warn(`Could not clear away ${name}: ${messageOf(error)}`));
  }

  async #allNames(): Promise<string[]> {
    return listFolder(this.dir).catch((error: Error) => {
      throw new Error(`Cannot list the checkpoint folder ${this.dir} (${error.message}).`, { cause: error });
    });
  }
}
