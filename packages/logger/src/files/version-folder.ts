import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { tryLockFile, type FileLock } from '@x/distributed/lock';

/** Marks a folder as one run's, so that resuming another run can never cut its logs. */
const ID_FILE = '.run-id';

/** Holds no path, so that a run can be moved. */
export interface FolderState {
  version: number | string;
  runId: string;
}

/** The folder of one run among an experiment's versions. */
export class VersionFolder {
  readonly rootDir: string;
  readonly fixedVersion: number | string | undefined;
  version: number | string | undefined;
  #runId: string | undefined;
  #createdHere = false;

  constructor(rootDir: string, version: number | string | undefined) {
    this.rootDir = rootDir;
    this.version = this.fixedVersion = version === undefined ? undefined : checkVersion(version);
  }

  get path(): string | undefined {
    return this.version === undefined ? undefined : this.#pathOf(this.version);
  }

  /** Makes sure that the folder exists, and gives its path. */
  open(): string {
    if (this.version === undefined) this.#claimNextVersion();
    const path = this.path!;
    if (mkdirSync(path, { recursive: true })) this.#createdHere = true;
    if (this.#runId === undefined) {
      this.#runId = readRunId(path) || randomUUID();
      if (!readRunId(path)) writeFileSync(join(path, ID_FILE), this.#runId);
    }
    return path;
  }

  stateDict(): FolderState {
    this.open();
    return { version: this.version!, runId: this.#runId! };
  }

  checkStateDict(state: FolderState): void {
    const path = this.#pathOf(this.fixedVersion ?? checkVersion(state.version));
    const found = readRunId(path);
    if (!found || found === state.runId || isUnused(path) || (this.#createdHere && path === this.path)) return;
    throw new Error(
      `${path} holds the logs of another run than the one being resumed. ` +
        'Point dir, name and version at the folder of the resumed run, or at a new one.',
    );
  }

  /** Points at the state's version without touching the disk. */
  follow(state: FolderState): void {
    this.version = this.fixedVersion ?? checkVersion(state.version);
  }

  loadStateDict(state: FolderState): void {
    const previous = this.path;
    this.follow(state);
    const path = this.path!;
    if (previous !== path) {
      // Asking for logDir before a resume reserves a version that is now not needed.
      if (previous && this.#createdHere && isUnused(previous)) rmSync(previous, { recursive: true });
      this.#createdHere = false;
    }
    mkdirSync(path, { recursive: true });
    const lock = lockFolder(path);
    try {
      if (readRunId(path) !== state.runId) writeFileSync(join(path, ID_FILE), state.runId);
    } finally {
      lock.release();
    }
    this.#runId = state.runId;
  }

  #pathOf(version: number | string): string {
    return join(this.rootDir, typeof version === 'number' ? `version_${version}` : version);
  }

  /** Of several jobs that try to make one folder, exactly one succeeds. */
  #claimNextVersion(): void {
    mkdirSync(this.rootDir, { recursive: true });
    const taken = readdirSync(this.rootDir).map((entry) => Number(/^version_(\d{1,15})$/.exec(entry)?.[1] ?? -1));
    for (let version = taken.reduce((a, b) => Math.max(a, b), -1) + 1; this.version === undefined; version++) {
      try {
        mkdirSync(this.#pathOf(version));
        this.version = version;
        this.#createdHere = true;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  }
}

/** Keeps other processes from writing to a folder that exists. */
export function lockFolder(path: string): FileLock {
  const lock = tryLockFile(join(path, ID_FILE), { reentrant: true });
  if (lock) return lock;
  throw new Error(`Another process is logging to ${path}. Wait for it or end it, or give this run another version.`);
}

/** Refuses a name that could lead out of the folder it is joined to, on any system. */
export function checkSubfolder(option: string, name: string): string {
  if (typeof name === 'string' && !/^[\\/]|^[a-z]:|\0|(^|[\\/])\.\.($|[\\/])/i.test(name)) return name;
  throw new TypeError(
    `The ${option} ${inspect(name)} must name a folder inside the logger's dir: no "..", no absolute path.`,
  );
}

function checkVersion(version: number | string): number | string {
  if (typeof version === 'string') return checkSubfolder('version', version);
  if (Number.isSafeInteger(version) && version >= 0) return version;
  throw new TypeError(`A version is a whole number from 0 up or a folder's name, not ${inspect(version)}.`);
}

function readRunId(path: string): string | undefined {
  const file = join(path, ID_FILE);
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

function isUnused(path: string): boolean {
  return existsSync(path) && readdirSync(path).every((entry) => entry === ID_FILE);
}
