import { isRankZero, onAnyRank, onRankZero } from '../ranks.ts';
import { writeCheckpointFile, type Manifest } from './checkpoint-file.ts';
import { CheckpointFolder, type NewestCheckpoint, type Warn } from './checkpoint-folder.ts';
import type { CheckpointSettings } from './checkpoint-options.ts';
import { fileName, parseFileName } from './file-name.ts';
import { bestFiles, retain, type KeptFile } from './retention.ts';

/** Tracks which files are this run's, and writes and prunes them. Every rank keeps the list; rank zero has the disk. */
export class CheckpointStore {
  readonly folder: CheckpointFolder;
  readonly #settings: CheckpointSettings;
  readonly #warn: Warn;
  #kept: KeptFile[] = [];
  /** Files that were here when the run resumed, or that it wrote. Any other means that a second run uses the folder. */
  #known = new Set<string>();
  #serial = 0;
  /** The file that is being written, and what is kept once it is there. */
  #writing: { done: Promise<void>; isOver: boolean; kept: KeptFile[] } | undefined;

  constructor(settings: CheckpointSettings, warn: Warn) {
    this.folder = new CheckpointFolder(settings.dir, warn);
    this.#settings = settings;
    this.#warn = warn;
  }

  get last(): KeptFile | undefined {
    return this.#kept.at(-1);
  }

  get best(): KeptFile[] {
    return this.#bestOf(this.#kept);
  }

  /** The file that is being written, and whether it will be the best. */
  get pending(): (KeptFile & { isBest: boolean }) | undefined {
    if (!this.#writing) return undefined;
    const file = this.#writing.kept.at(-1)!;
    return { ...file, isBest: this.#bestOf(this.#writing.kept)[0] === file };
  }

  wouldBeAmongBest(score: number): boolean {
    const candidate = { name: '', iteration: 0, score };
    return this.#bestOf([...(this.#writing?.kept ?? this.#kept), candidate]).includes(candidate);
  }

  /** Refuses a folder that is unwritable or another run's, and an engine that has started over. */
  async claim(iteration: number): Promise<void> {
    if (this.last && iteration < this.last.iteration) {
      throw new Error(
        `${this.folder.dir} holds a run at iteration ${this.last.iteration}, but the engine is at ${iteration}. ` +
          'To go on with that run, resume it and raise maxEpochs; for a new one, choose another folder.',
      );
    }
    await onRankZero(() => this.folder.claim(this.#known));
  }

  /** Begins to write a file, which counts as kept after `finish`. Finish the one before first. */
  async begin(
    state: Record<string, unknown>,
    epoch: number,
    iteration: number,
    score: number | null,
    inBackground: boolean,
  ): Promise<void> {
    await this.claim(iteration);
    const name = fileName(++this.#serial, iteration);
    const kept = retain([...this.#kept, { name, iteration, score }], this.#settings);
    const keptFiles = new Set(kept);
    const obsolete = this.#kept.filter((file) => !keptFiles.has(file)).map((file) => file.name);
    const manifest = {
      epoch,
      iteration,
      environment: this.#settings.environment,
      ranking: this.#ranking,
      kept,
      obsolete,
    };
    this.#known.add(name);
    const write = async (): Promise<void> => {
      await writeCheckpointFile(this.folder.path(name), { manifest, state }, inBackground);
      await this.folder.remove(obsolete);
    };
    const writing = { done: isRankZero() ? write() : Promise.resolve(), isOver: false, kept };
    this.#writing = writing;
    void this.whenIdle().then(() => (writing.isOver = true));
  }

  get isWriting(): boolean {
    return this.#writing !== undefined;
  }

  /** Whether `finish` has something to do that takes no waiting. Every rank must ask. */
  canFinish(): boolean {
    return this.#writing !== undefined && onAnyRank(isRankZero() && this.#writing.isOver);
  }

  /** Waits for the file, and throws on all ranks if it could not be written. */
  async finish(): Promise<void> {
    const writing = this.#writing;
    if (!writing) return;
    await onRankZero(() => writing.done).finally(() => (this.#writing = undefined));
    this.#kept = writing.kept;
  }

  /** Waits for the disk, with no other rank taking part and no error. */
  async whenIdle(): Promise<void> {
    await this.#writing?.done.catch(() => {});
  }

  /** `finish` for a run that has failed, in which the ranks may no longer meet, and another error comes first. */
  async finishAlone(): Promise<void> {
    const writing = this.#writing;
    await writing?.done.then(
      () => (this.#kept = writing.kept),
      (error: Error) => this.#warn(error.message),
    );
    this.#writing = undefined;
  }

  /** Takes over the folder of the run that wrote `newest`, and finishes whatever a kill cut short. */
  async adopt({ name, data: { manifest }, damaged }: NewestCheckpoint): Promise<void> {
    const names = await onRankZero(async () => {
      await this.folder.removeTemporaries();
      await this.folder.setAside(damaged);
      // A file that someone renamed or brought back does not speak for what is around it now.
      if (manifest.kept.at(-1)?.name === name) await this.folder.remove(manifest.obsolete);
      return this.folder.list();
    });
    this.#known = new Set(names);
    this.#serial = parseFileName(damaged[0] ?? name)!.serial;
    this.#kept = manifest.kept.filter((file) => this.#known.has(file.name));

    const scored = this.#kept.filter(({ score }) => score !== null);
    if (scored.length === 0 || JSON.stringify(manifest.ranking) === JSON.stringify(this.#ranking)) return;
    const before = `"${manifest.ranking?.monitor}" (${manifest.ranking?.mode})`;
    this.#warn(`The saved run ranked its checkpoints by ${before}. Those files stay, and ranking starts anew.`);
    this.#kept = this.#kept.filter(({ score }) => score === null);
  }

  #bestOf(files: readonly KeptFile[]): KeptFile[] {
    return bestFiles(files, this.#settings.keepBest, this.#settings.mode);
  }

  get #ranking(): Manifest['ranking'] {
    const { monitor, mode } = this.#settings;
    return monitor === undefined ? null : { monitor, mode };
  }
}
