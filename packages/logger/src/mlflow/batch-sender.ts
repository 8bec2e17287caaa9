import { setTimeout as sleep } from 'node:timers/promises';
import { warn } from '../core/warn.ts';
import { isRefusal, type MlflowError } from './mlflow-client.ts';
import type { Entry, Field, RemoteRun } from './remote-run.ts';

/** An internal error on a single entry may be chance, so the entry is sent again after each of these pauses. */
const PAUSES_MS = [250, 1000];
/** After this many refused values of a key that the server has never taken, the fault is the key's. */
const REFUSALS_OF_A_KEY = 3;

const NOUNS = { metrics: 'metric', params: 'parameter', tags: 'tag' };

interface Batch {
  field: Field;
  entries: Entry[];
  retries: number;
}

/** Sends batches. One that the server refuses is halved until the entry at fault is found, and that is set aside. */
export class BatchSender {
  /** How many entries were set aside. */
  lost = 0;
  #batches: Batch[] = [];
  /** The last request failed, and may have been stored in part. */
  #isUnsure = false;
  /** These two go by `field/key`. */
  readonly #refusals = new Map<string, number>();
  readonly #banned = new Set<string>();

  get isEmpty(): boolean {
    return this.#batches.length === 0;
  }

  waiting(field: Field): Entry[] {
    return this.#batches.flatMap((batch) => (batch.field === field ? batch.entries : []));
  }

  add(field: Field, entries: Entry[]): void {
    this.#batches.push({ field, entries, retries: 0 });
  }

  async sendNext(run: RemoteRun, signal: AbortSignal): Promise<void> {
    const batch = this.#batches[0]!;
    const allowed = batch.entries.filter(({ key }) => !this.#banned.has(`${batch.field}/${key}`));
    this.lost += batch.entries.length - allowed.length;
    batch.entries = allowed;
    if (this.#isUnsure) await this.#dropStored(batch, run, signal);
    try {
      if (batch.entries.length > 0) await run.log(batch.field, batch.entries, signal);
      this.#batches.shift();
    } catch (error) {
      this.#isUnsure = true;
      if (!isRefusal(error)) throw error;
      await this.#dropStored(batch, run, signal);
      // A full disk or a lost database gives the same error as a bad entry, but to every write.
      await run.checkWritable(signal);
      this.#batches.splice(0, 1, ...(await this.#narrow(batch, run, error)));
    }
  }

  /** A file store keeps what came before the entry that it failed on, and would keep it twice. */
  async #dropStored(batch: Batch, run: RemoteRun, signal: AbortSignal): Promise<void> {
    await run.refresh(signal);
    const stored = run.stored(batch.field);
    const lastPlaces = new Map<string, number>();
    batch.entries.forEach((entry, place) => isSame(entry, stored.get(entry.key)) && lastPlaces.set(entry.key, place));
    batch.entries = batch.entries.filter(({ key }, place) => place > (lastPlaces.get(key) ?? -1));
    this.#isUnsure = false;
  }

  /** What to send in place of a refused batch. */
  async #narrow(batch: Batch, run: RemoteRun, error: MlflowError): Promise<Batch[]> {
    const { field, entries, retries } = batch;
    const split = (isFirst: (entry: Entry, place: number) => boolean): Batch[] =>
      [true, false].map((side) => ({ ...batch, entries: entries.filter((entry, i) => isFirst(entry, i) === side) }));
    const keys = [...new Set(entries.map(({ key }) => key))];
    const [key] = keys;
    if (key === undefined) return [];
    const firstKeys = new Set(keys.slice(0, keys.length / 2));
    if (keys.length > 1) return split((entry) => firstKeys.has(entry.key));

    const isNew = !run.stored(field).has(key);
    const clash = isNew && [...run.stored(field).keys()].find((other) => areNested(key, other));
    if (!clash && entries.length > 1) return split((_, place) => place < entries.length / 2);
    if (!clash && error.status === 500 && retries < PAUSES_MS.length) {
      await sleep(PAUSES_MS[retries], undefined, { ref: false });
      return [{ ...batch, retries: retries + 1 }];
    }

    const id = `${field}/${key}`;
    const refusals = (this.#refusals.get(id) ?? 0) + 1;
    this.#refusals.set(id, refusals);
    if (clash || (isNew && refusals >= REFUSALS_OF_A_KEY)) this.#banned.add(id);
    this.lost += entries.length;
    const reason = clash ? `a file store cannot hold it beside "${clash}", so rename one` : error.message;
    if (refusals === 1) warn(`MLflow refuses the ${NOUNS[field]} "${key}" (${reason}). The rest is still delivered.`);
    return [];
  }
}

/** Compared as text, since that is how the server spells some numbers. */
function isSame(entry: Entry, stored: Entry | undefined): boolean {
  const describe = ({ value, step, timestamp }: Entry): string => `${step ?? 0} ${timestamp ?? 0} ${value ?? ''}`;
  return stored !== undefined && describe(entry) === describe(stored);
}

const areNested = (a: string, b: string): boolean => a.startsWith(`${b}/`) || b.startsWith(`${a}/`);
