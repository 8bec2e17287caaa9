import { anyOf, Events, type AnyEngine, type RemovableHandle } from '@x/events';
import { FolderLock } from '#platform/checkpoint/folder-lock';
import { combineHandles, onException, warn } from '../attachment.ts';
import { readMonitor } from '../monitor.ts';
import { isRankZero, onAnyRank, onRankZero } from '../ranks.ts';
import type { Stateful } from '../stateful.ts';
import { stopIfWeightsAreNonFinite } from '../stopping/stop-on-non-finite.ts';
import { clearStopReason, getStopReason, isPaused } from '../stopping/stop-reason.ts';
import { checkOptions } from '../values.ts';
import type { Environment } from './checkpoint-file.ts';
import { resolveOptions, type CheckpointOptions, type CheckpointSettings } from './checkpoint-options.ts';
import { CheckpointStore } from './checkpoint-store.ts';
import { loadOnAllRanks, peekWeightParts } from './load-on-all-ranks.ts';
import { describeCheckpoint, type CheckpointInfo } from './read-checkpoint.ts';
import { snapshotOf } from './snapshot.ts';
import { StateRestorer } from './state-restorer.ts';

export interface ResumeOptions {
  /** Parts to leave as they are, whether the file has them or not: a logger added since, say. */
  skip?: readonly string[];
  /** Parts that are loaded only if both the file and this run have them. */
  optional?: readonly string[];
}

const isMultiple = (count: number, interval: number | undefined): boolean => !!interval && count % interval === 0;

/**
 * Saves a named set of states as one safetensors file, keeps the last and the best files, and resumes from them.
 * With several ranks, every rank makes the same calls.
 */
export class Checkpoint {
  readonly #settings: CheckpointSettings;
  readonly #store: CheckpointStore;
  readonly #lock: FolderLock;
  #engine: AnyEngine | undefined;
  #score: { value: number; iteration: number } | undefined;
  #savedAt = performance.now();
  #isRunning = false;
  #isSaving = false;

  constructor(options: CheckpointOptions) {
    this.#settings = resolveOptions(options);
    this.#store = new CheckpointStore(this.#settings, (message) => warn(this.#engine, message));
    this.#lock = new FolderLock(this.#settings.dir);
  }

  /** The newest file's path. */
  get last(): string | undefined {
    return this.#store.last && this.#store.folder.path(this.#store.last.name);
  }

  /** The best files, best first. */
  get best(): { file: string; score: number }[] {
    return this.#store.best.map(({ name, score }) => ({ file: this.#store.folder.path(name), score: score! }));
  }

  /** The file that is being written in the background, if any. `last` and `best` count it only once it is whole. */
  get pending(): { file: string; score: number | undefined; isBest: boolean } | undefined {
    const { pending, folder } = this.#store;
    return pending && { file: folder.path(pending.name), score: pending.score ?? undefined, isBest: pending.isBest };
  }

  /** Saves as `engine` runs: at the intervals, on a best score, and when the run ends or is stopped. */
  attach(engine: AnyEngine): RemovableHandle {
    if (this.#engine) throw new Error('This Checkpoint is attached already. Make one for each engine.');
    const { state, monitor, scoreEvent = Events.EPOCH_COMPLETED, everyIterations, everyEpochs } = this.#settings;
    if (state.engine && !Object.values(state).includes(engine)) {
      throw new Error('state.engine is not the engine being attached: give that part another name.');
    }
    const takeScore = (): void => {
      this.#score = { value: readMonitor(engine, monitor!), iteration: engine.state.iteration };
    };
    const endIteration = (): Promise<unknown> | undefined => {
      // The run may have gone on after an interrupt or a handled error.
      this.#lock.keep();
      const atInterval = isMultiple(engine.state.iteration, everyIterations);
      if (this.#store.canFinish()) return this.flush().then(() => this.#saveIfDue(engine, atInterval));
      return this.#saveIfDue(engine, atInterval);
    };
    const endEpoch = (): Promise<unknown> | undefined => {
      const { epoch, maxEpochs } = engine.state;
      return this.#saveIfDue(engine, isMultiple(epoch, everyEpochs) || (epoch === maxEpochs && this.#keepsLast));
    };
    const release = (): void => {
      if (this.#store.isWriting) void this.#store.whenIdle().then(() => this.#lock.release());
      else this.#lock.release();
    };
    const endRun = (): unknown => (this.#store.isWriting ? this.flush().finally(release) : release());
    const last = { name: 'Checkpoint', last: true };
    const handle = combineHandles(
      monitor !== undefined && engine.on(scoreEvent, takeScore, last),
      engine.on(Events.STARTED, () => this.#start(engine), last),
      engine.on(Events.ITERATION_COMPLETED, endIteration, last),
      engine.on(Events.EPOCH_COMPLETED, endEpoch, last),
      engine.on(Events.COMPLETED, () => void (this.#isRunning = false), { name: 'Checkpoint' }),
      engine.on(anyOf(Events.COMPLETED, Events.INTERRUPT), endRun, { name: 'Checkpoint' }),
      onException(engine, release),
      { remove: release },
      { remove: () => (this.#engine = undefined) },
    );
    this.#engine = engine;
    return handle;
  }

  /**
   * Saves now and gives the file's path. A run stopped on NaN or Infinity is not saved, which gives undefined.
   * For an exact resume, call it outside a run or after all other handlers of an iteration or epoch.
   */
  async save(): Promise<string | undefined> {
    // The save made as the run stopped has the exact position; by now the engine has dropped the rest of the epoch.
    if (this.#engine && isPaused(this.#engine) && !this.#isRunning && this.last) return this.last;
    return this.#write();
  }

  /** Waits for a file that is being written in the background. The next save and the run's end do so by themselves. */
  flush(): Promise<void> {
    return this.#store.finish();
  }

  /**
   * Loads the newest whole checkpoint into all parts, or gives undefined if the folder has none.
   * It checks every part before it changes any. Call it after `attach` and before `run`.
   */
  async resume(options: ResumeOptions = {}): Promise<CheckpointInfo | undefined> {
    checkOptions('resume', options, 'skip optional');
    await this.flush();
    return this.#lock.during(() => this.#resume(options), { makeFolder: false });
  }

  /** Keeps other processes out of the folder while `body` runs. A resume, a run and a save each do so by themselves. */
  whileLocked<Result>(body: () => Promise<Result>): Promise<Result> {
    return this.#lock.during(() => Promise.resolve(body()).finally(() => this.#store.finishAlone()));
  }

  async #resume({ skip = [], optional = [] }: ResumeOptions): Promise<CheckpointInfo | undefined> {
    const { folder } = this.#store;
    const restorer = new StateRestorer(this.#parts, skip, optional);
    restorer.noteShapes(await peekWeightParts(folder));
    const newest = await loadOnAllRanks(folder);
    if (!newest) return onRankZero(() => folder.removeTemporaries()).then(() => undefined);

    const info = describeCheckpoint(folder.path(newest.name), newest.data);
    await restorer.restore(info.file, newest.data.state);
    await this.#store.adopt(newest);
    if (this.#engine) clearStopReason(this.#engine);
    this.#warnOfChanges(info.environment);
    return info;
  }

  get #keepsLast(): boolean {
    return this.#settings.keepLast > 0;
  }

  get #parts(): Map<string, Stateful> {
    const parts = new Map(Object.entries(this.#settings.state));
    if (this.#engine && ![...parts.values()].includes(this.#engine)) parts.set('engine', this.#engine);
    return parts;
  }

  #start(engine: AnyEngine): Promise<void> {
    this.#isRunning = true;
    this.#score = undefined;
    this.#savedAt = performance.now();
    return this.#lock.during(() => this.#store.claim(engine.state.iteration).then(() => this.#lock.keep()));
  }

  #saveIfDue(engine: AnyEngine, atInterval: boolean): Promise<unknown> | undefined {
    const { everySeconds } = this.#settings;
    const score = this.#currentScore;
    const isDue =
      atInterval ||
      (engine.isTerminating && (this.#keepsLast || isPaused(engine))) ||
      (score !== null && this.#store.wouldBeAmongBest(score)) ||
      (everySeconds !== undefined && onAnyRank(performance.now() - this.#savedAt >= everySeconds * 1000));
    if (isDue) return this.#write(this.#settings.background && !engine.isTerminating);
    this.#score = undefined;
  }

  // A score from an earlier iteration, such as one taken before training began, does not describe this state.
  get #currentScore(): number | null {
    return this.#score && this.#score.iteration === this.#engine?.state.iteration ? this.#score.value : null;
  }

  async #write(mayGoOn = false): Promise<string | undefined> {
    const engine = this.#engine;
    if (engine && getStopReason(engine) === 'non-finite') return undefined;
    if (this.#isSaving) throw new Error('A checkpoint is being saved already: await save() before calling it again.');
    this.#isSaving = true;
    try {
      // Before the next copy of the state is taken, so that there is never more than one.
      if (this.#store.isWriting) await this.flush();
      for (const part of this.#parts.values()) {
        const fetching = part.beforeStateDict?.();
        if (fetching) await fetching;
      }
      const state = Object.fromEntries([...this.#parts].map(([name, part]) => [name, part.stateDict()]));
      const parts = [...this.#parts].filter(([, part]) => part !== engine).map(([name]) => [name, state[name]]);
      if (engine && stopIfWeightsAreNonFinite(engine, Object.fromEntries(parts))) return undefined;
      const { epoch = 0, iteration = 0 } = engine?.state ?? {};
      const score = this.#currentScore;
      const snapshot = mayGoOn && isRankZero() ? snapshotOf(state, this.#parts) : undefined;
      const goesOn = mayGoOn && onAnyRank(snapshot !== undefined);
      await this.#lock.during(async () => {
        await this.#store.begin(snapshot ?? state, epoch, iteration, score, goesOn);
        if (!goesOn) await this.flush();
      });
      this.#savedAt = performance.now();
      return this.last;
    } finally {
      this.#score = undefined;
      this.#isSaving = false;
    }
  }

  #warnOfChanges(before: Environment): void {
    const now = this.#settings.environment;
    const changes = Object.keys({ ...before, ...now })
      .filter((name) => !Object.is(before[name], now[name]))
      .map((name) => `${name} was ${before[name] ?? 'not set'} and is ${now[name] ?? 'not set'}`);
    if (changes.length === 0) return;
    warn(this.#engine, `Resuming, but results may not match an unbroken run bit for bit: ${changes.join('; ')}.`);
  }
}
