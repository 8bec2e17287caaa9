import { anyOf, Events, type AnyEngine, type RemovableHandle } from '@x/events';
import { checkOptionsObject } from '@x/options';
import { combineHandles, onException } from '../attachment.ts';

/** The time that one activity took. */
export interface ProfileEntry {
  calls: number;
  totalMs: number;
  maxMs: number;
}

/** Where the time of the profiled runs went. No time is counted twice, so the parts add up to `totalMs`. */
export interface Profile {
  totalMs: number;
  /** Waiting for batches. */
  data: ProfileEntry;
  /** The step function. */
  step: ProfileEntry;
  /** Each handler of each event, slowest first. */
  handlers: (ProfileEntry & { name: string; event: string })[];
  /** The rest: the engine, the profiler and turns of the event loop. */
  otherMs: number;
}

const NAME = 'Profiler';
const emptyEntry = (): ProfileEntry => ({ calls: 0, totalMs: 0, maxMs: 0 });

/** Splits a run's wall time into data, step and each handler. It adds up over runs. */
export class Profiler {
  readonly #data = emptyEntry();
  readonly #step = emptyEntry();
  readonly #handlers = new Map<string, Profile['handlers'][number]>();
  /** Recent spans that a longer one, still open, may turn out to contain. */
  #finished: { end: number; ms: number }[] = [];
  #endedMs = 0;
  #runningSince: number | undefined;

  constructor(options: Record<string, never> = {}) {
    checkOptionsObject('Profiler', options, []);
  }

  /** Times `engine` and all its handlers, whenever those were added. */
  attach(engine: AnyEngine): RemovableHandle {
    const first = { name: NAME };
    const last = { name: NAME, last: true };
    let openedAt = 0;
    const open = (): void => {
      openedAt = performance.now();
      this.#runningSince ??= openedAt;
      this.#finished = [];
    };
    const close = (entry: ProfileEntry) => (): void => this.#record(entry, performance.now() - openedAt);
    return combineHandles(
      engine.observeHandlers((name, { name: event }, ms) => {
        if (name === NAME) return;
        const key = `${event}\n${name}`;
        if (!this.#handlers.has(key)) this.#handlers.set(key, { name, event, ...emptyEntry() });
        this.#record(this.#handlers.get(key)!, ms);
      }),
      engine.on(anyOf(Events.STARTED, Events.GET_BATCH_STARTED, Events.ITERATION_STARTED), open, last),
      engine.on(Events.GET_BATCH_COMPLETED, close(this.#data), first),
      engine.on(Events.ITERATION_COMPLETED, close(this.#step), first),
      engine.on(anyOf(Events.COMPLETED, Events.INTERRUPT), () => this.#stopClock(), last),
      onException(engine, () => this.#stopClock()),
      { remove: () => this.#stopClock() },
    );
  }

  /** The figures so far. */
  get profile(): Profile {
    const handlers = [...this.#handlers.values()].map((entry) => ({ ...entry })).sort((a, b) => b.totalMs - a.totalMs);
    const countedMs = [this.#data, this.#step, ...handlers].reduce((sum, { totalMs }) => sum + totalMs, 0);
    const totalMs = this.#endedMs + (this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince);
    return {
      totalMs,
      data: { ...this.#data },
      step: { ...this.#step },
      handlers,
      otherMs: Math.max(totalMs - countedMs, 0),
    };
  }

  /** The profile as a text table. */
  toString(): string {
    const { totalMs, data, step, handlers, otherMs } = this.profile;
    const time = (ms: number): string[] => [ms.toFixed(1), `${((100 * ms) / totalMs || 0).toFixed(1)}%`];
    const row = (name: string, { calls, totalMs: ms, maxMs }: ProfileEntry): string[] => {
      return [name, ...time(ms), String(calls), (ms / calls || 0).toFixed(3), maxMs.toFixed(3)];
    };
    const rows = [
      ['', 'total ms', 'share', 'calls', 'mean ms', 'max ms'],
      row('data', data),
      row('step', step),
      ...handlers.map((entry) => row(`${entry.name} (${entry.event})`, entry)),
      ['other', ...time(otherMs)],
      ['total', ...time(totalMs)],
    ];
    const width = Math.max(...rows.map(([name]) => name!.length));
    return rows
      .map(([name, ...cells]) => name!.padEnd(width) + cells.map((cell) => cell.padStart(11)).join(''))
      .join('\n');
  }

  /** Books a span that ends now, less the spans inside it: a handler may fire events, and so may the step. */
  #record(entry: ProfileEntry, ms: number): void {
    const end = performance.now();
    // A handler can run before this one has seen the start of a run, or after it has seen the end.
    if (this.#runningSince === undefined) this.#endedMs += ms;
    let ownMs = ms;
    // A span's middle tells inside from before, where its ends are blurred by the time that reporting takes.
    for (let span; (span = this.#finished.at(-1)) && span.end - span.ms / 2 > end - ms; this.#finished.pop()) {
      ownMs = Math.max(ownMs - span.ms, 0);
    }
    this.#finished.push({ end, ms });
    entry.calls++;
    entry.totalMs += ownMs;
    entry.maxMs = Math.max(entry.maxMs, ownMs);
  }

  #stopClock(): void {
    if (this.#runningSince !== undefined) this.#endedMs += performance.now() - this.#runningSince;
    this.#runningSince = undefined;
  }
}
