import { resolve } from 'node:path';
import type { FileLock } from '@x/distributed/lock';
import { checkOptionNames } from '@x/options';
import { BufferedLogger } from '../core/buffered-logger.ts';
import type { Logger, LoggerState, RunStatus } from '../core/logger.ts';
import { checkSubfolder, lockFolder, VersionFolder, type FolderState } from './version-folder.ts';

/** Where a CsvLogger or a TensorBoardLogger writes: `dir/name/version_N`. */
export interface LogFolderOptions {
  /** The folder of all experiments. */
  dir: string;
  /** The experiment's folder in `dir`, or '' for none. Defaults to 'logs'. */
  name?: string;
  /** A number N for the folder `version_N`, or a folder's name. Defaults to the next free number. */
  version?: number | string;
  /** Starts the version's log afresh instead of adding to it, unless a state is loaded first. Defaults to false. */
  overwrite?: boolean;
}

/** The files that one logger keeps in a version folder. */
export interface LogFiles<Position> {
  position(): Position;
  /** Drops what was written after a position, or with null everything. */
  rewind(position: Position | null): void;
}

/** Kept outside the class so that `shareFolders` needs no public member. */
const folders = new WeakMap<Logger, VersionFolder>();

/** A logger that writes to `dir/name/version_N`. */
export abstract class FileLogger<Files extends LogFiles<unknown>> extends BufferedLogger {
  readonly name: string;
  #mustOverwrite: boolean;
  #opened: { dir: string; files: Files } | undefined;
  /** Held from the first write until `finalize`. */
  #lock: FileLock | undefined;

  constructor(options: LogFolderOptions) {
    super();
    // A user's subclass may have options of its own.
    if (Object.getPrototypeOf(new.target) === FileLogger)
      checkOptionNames(new.target.name, options ?? {}, ['dir', 'name', 'version', 'overwrite']);
    if (typeof options?.dir !== 'string' || options.dir === '') {
      throw new TypeError(`${new.target.name} needs a folder to write to, such as { dir: 'runs' }.`);
    }
    this.name = checkSubfolder('name', options.name ?? 'logs');
    this.#mustOverwrite = options.overwrite ?? false;
    folders.set(this, new VersionFolder(resolve(options.dir, this.name), options.version ?? undefined));
  }

  protected abstract openFiles(dir: string): Files;

  /** Reading an automatic version reserves its folder, or a parallel job could take it. Other ranks do not know it. */
  get version(): number | string | undefined {
    if (this.#folder.version === undefined && this.isRankZero) this.#folder.open();
    return this.#folder.version;
  }

  override get rootDir(): string {
    return this.#folder.rootDir;
  }

  override get logDir(): string | undefined {
    return this.version === undefined ? undefined : this.#folder.path;
  }

  protected get isOpen(): boolean {
    return this.#opened !== undefined;
  }

  protected get files(): Files {
    const dir = this.#folder.open();
    if (this.#opened?.dir !== dir) this.#unlock();
    this.#lock ??= lockFolder(dir);
    if (this.#opened?.dir !== dir) this.#opened = { dir, files: this.openFiles(dir) };
    if (this.#mustOverwrite) this.#opened.files.rewind(null);
    this.#mustOverwrite = false;
    return this.#opened.files;
  }

  override finalize(_status: RunStatus): void | Promise<void> {
    this.save();
    this.#unlock();
  }

  override stateDict(): LoggerState {
    const state = super.stateDict();
    if (!this.isRankZero) return { ...state, folder: null, position: null };
    const wasLocked = this.#lock !== undefined;
    // Taking a state must not be what overwrites a log: a resume may yet follow.
    const position = this.#mustOverwrite ? null : this.files.position();
    if (!wasLocked) this.#unlock();
    return { ...state, folder: this.#folder.stateDict(), position };
  }

  override checkStateDict(state: LoggerState): void {
    super.checkStateDict(state);
    if (state.folder && this.isRankZero) this.#folder.checkStateDict(state.folder as FolderState);
  }

  override loadStateDict(state: LoggerState): void {
    super.loadStateDict(state);
    if (!state.folder) return;
    if (!this.isRankZero) return this.#folder.follow(state.folder as FolderState);
    this.#folder.loadStateDict(state.folder as FolderState);
    this.#mustOverwrite = false;
    this.files.rewind(state.position);
  }

  #unlock(): void {
    this.#lock?.release();
    this.#lock = undefined;
  }

  get #folder(): VersionFolder {
    return folders.get(this)!;
  }
}

/** Puts loggers that have no version yet in the folder of another kind of logger with the same root. */
export function shareFolders(loggers: readonly Logger[]): void {
  const members = loggers.filter((logger) => folders.has(logger));
  for (const logger of members) {
    const own = folders.get(logger)!;
    if (own.version !== undefined) continue;
    const candidates = members.map((other) => folders.get(other)!).filter(({ rootDir }) => rootDir === own.rootDir);
    const isFree = (folder: VersionFolder): boolean =>
      !members.some((other) => other !== logger && other.kind === logger.kind && folders.get(other) === folder);
    const free = candidates.filter(isFree);
    folders.set(logger, free.find(({ version }) => version !== undefined) ?? free[0] ?? own);
  }
}
