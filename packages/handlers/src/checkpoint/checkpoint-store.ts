import { onRankZero } from '../ranks.ts';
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

  constructor(settings: CheckpointSettings, warn: Warn) {
    this.folder = new CheckpointFolder(settings.dir, warn);
    this.#settings = settings;
    this.#warn = warn;
  }

  get last(): KeptFile | undefined {
    return this.#kept.at(-1);
  }

  get best(): KeptFile[] {
    return bestFiles(this.#kept, this.#settings.keepBest, this.#settings.mode);
  }

  wouldBeAmongBest(score: number): boolean {
    const candidate = { name: '', iteration: 0, score };
    return bestFiles([...this.#kept, candidate], this.#settings.keepBest, this.#settings.mode).includes(candidate);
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

  async write(state: Record<string, unknown>, epoch: number, iteration: number, score: number | null): Promise<void> {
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
    await onRankZero(async () => {
      await writeCheckpointFile(this.folder.path(name), { manifest, state });
      await this.folder.remove(obsolete);
    });
    this.#kept = kept;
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

  get #ranking(): Manifest['ranking'] {
    const { monitor, mode } = this.#settings;
    return monitor === undefined ? null : { monitor, mode };
  }
}
