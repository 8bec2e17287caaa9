import { readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomicallySync } from '@x/platform';
import type { Hyperparam, Hyperparams } from '../core/flatten-hyperparams.ts';
import { warn } from '../core/warn.ts';
import type { LogFiles } from '../files/file-logger.ts';
import { appendWhole, sizeOf } from '../files/safe-writes.ts';
import { encodeHparams } from './encode-hparams.ts';
import { EventEncoder } from './event-encoder.ts';
import { readHparams, readMaxStep } from './read-events.ts';

/** Seconds and milliseconds. Readers go through a folder's files in the order of their names. */
const EVENT_FILE = /^events\.out\.tfevents\.(\d{10})\.(\d{3})\.x-train$/;
/** TensorBoard keeps the first hyperparameters and status that it reads, so they have a file that can be replaced. */
const HPARAMS_FILE = 'events.out.tfevents.0000000000.hparams';

interface EventsPosition {
  file: string;
  bytes: number;
  maxStep: number;
  hyperparams: [string, Hyperparam][];
  startTime: number;
  status: string | null;
}

/** What a TensorBoardLogger keeps in its folder. Each process, and each rewind, starts a new event file. */
export class EventFiles implements LogFiles<EventsPosition> {
  readonly #dir: string;
  #file: string | undefined;
  #newestTime = 0;
  #knownMaxStep: number | undefined;
  #wasRewound = false;
  #hyperparams: Map<string, Hyperparam>;
  #startTime = Date.now();
  #status: string | undefined;

  constructor(dir: string) {
    this.#dir = dir;
    this.#hyperparams = readHparams(join(dir, HPARAMS_FILE));
  }

  /** A reopened folder is read once for this; a rewind knows it without. */
  get maxStep(): number {
    const highest = (max: number, name: string): number => Math.max(max, readMaxStep(join(this.#dir, name)));
    return (this.#knownMaxStep ??= this.#list().reduce(highest, -1));
  }

  append(events: EventEncoder, maxStep: number): void {
    const newMaxStep = Math.max(this.maxStep, maxStep);
    if (!this.#file || sizeOf(this.#file) === 0) this.#file = this.#startFile();
    appendWhole(this.#file, events.finish());
    this.#knownMaxStep = newMaxStep;
    this.setStatus(undefined);
  }

  addHyperparams(params: Hyperparams): void {
    for (const [name, value] of params) this.#hyperparams.set(name, value);
    this.#writeHparams();
  }

  setStatus(status: string | undefined): void {
    if (status === this.#status) return;
    this.#status = status;
    this.#writeHparams();
  }

  position(): EventsPosition {
    const file = this.#list().at(-1) ?? '';
    return {
      file,
      bytes: file ? sizeOf(join(this.#dir, file)) : 0,
      maxStep: this.maxStep,
      hyperparams: [...this.#hyperparams],
      startTime: this.#startTime,
      status: this.#status ?? null,
    };
  }

  rewind(position: EventsPosition | null): void {
    const { file = '', bytes = 0 } = position ?? {};
    for (const later of this.#list().filter((name) => name > file)) rmSync(join(this.#dir, later));
    const path = join(this.#dir, file);
    if (file && sizeOf(path) > bytes) truncateSync(path, bytes);
    if (file && sizeOf(path) < bytes) warn(`${path} lacks events from before the checkpoint. Logging goes on.`);

    this.#file = undefined;
    this.#wasRewound = true;
    this.#knownMaxStep = position?.maxStep ?? -1;
    this.#hyperparams = new Map(position?.hyperparams);
    this.#startTime = position?.startTime ?? Date.now();
    this.#status = position?.status ?? undefined;
    if (this.#hyperparams.size === 0) rmSync(join(this.#dir, HPARAMS_FILE), { force: true });
    this.#writeHparams();
  }

  #writeHparams(): void {
    if (this.#hyperparams.size === 0) return;
    writeAtomicallySync(join(this.#dir, HPARAMS_FILE), encodeHparams(this.#hyperparams, this.#startTime, this.#status));
  }

  /** Also notes the newest file, so that a new one sorts last even if that is removed or the clock goes back. */
  #list(): string[] {
    const names = readdirSync(this.#dir).filter((name) => EVENT_FILE.test(name));
    for (const name of names) this.#newestTime = Math.max(this.#newestTime, Number(name.replace(EVENT_FILE, '$1$2')));
    return names.sort();
  }

  #startFile(): string {
    this.#list();
    const time = String(Math.max(Date.now(), this.#newestTime + 1)).padStart(13, '0');
    const file = join(this.#dir, `events.out.tfevents.${time.slice(0, 10)}.${time.slice(10)}.x-train`);
    const header = new EventEncoder().fileVersion();
    // A running TensorBoard still holds the dropped steps. It takes the first restart it sees for the run's start.
    if (this.#wasRewound) header.restart(this.maxStep + 1).restart(this.maxStep + 1);
    appendWhole(file, header.finish());
    return file;
  }
}
