import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { inspect } from 'node:util';
import type { MetricRow } from './buffered-logger.ts';
import { checkName, checkStep } from './checks.ts';
import { Heartbeat } from './heartbeat.ts';
import type { BestResult, RunEnding, RunStatus, Speed } from './logger.ts';
import { Timeline, type TimelineState } from './timeline.ts';

const MAX_REASON_LENGTH = 4000;

/** What a resume takes over. A checkpoint's path starts at the folder of the logger's file, so that both may move. */
export interface ProgressState {
  best: BestResult | null;
  timeline: TimelineState;
  speed?: Speed | null;
}

/** How a run stood when its logger last wrote. */
export interface ProgressRecord extends ProgressState {
  status: RunStatus;
  ending: RunEnding;
  /** Milliseconds since 1970. */
  heardAt: number;
  /** How soon a living run is expected to write again. */
  nextWithinMs: number;
}

export function checkEnding({ reason, step, weights }: RunEnding = {}): RunEnding {
  if (reason !== undefined && typeof reason !== 'string') {
    throw new TypeError(`The reason why a run ended must be text, not ${typeof reason}. Pass an error's message.`);
  }
  if (weights !== undefined && typeof weights !== 'string') {
    throw new TypeError(`An ending's weights must be a sentence, not ${typeof weights}.`);
  }
  const shown = reason && reason.length > MAX_REASON_LENGTH ? `${reason.slice(0, MAX_REASON_LENGTH)}…` : reason;
  return { reason: shown, step: step === undefined ? step : checkStep(step), weights };
}

export function checkSpeed({ samples, tokens }: Speed): Speed {
  if ([samples, tokens ?? 0].every((rate) => Number.isFinite(rate) && rate >= 0)) return { samples, tokens };
  throw new TypeError(`A speed is samples, and perhaps tokens, a second. It is not ${inspect({ samples, tokens })}.`);
}

export function checkBest({ metric, value, step, epoch, checkpoint }: BestResult): BestResult {
  if (typeof value !== 'number' || Number.isNaN(value)) {
    throw new TypeError(`The best value must be a number, not ${inspect(value)}.`);
  }
  if (epoch !== undefined && !Number.isFinite(epoch)) {
    throw new TypeError(`The best epoch must be a number, not ${inspect(epoch)}.`);
  }
  if (checkpoint !== undefined && typeof checkpoint !== 'string') {
    throw new TypeError(`The best checkpoint must be a path, not ${inspect(checkpoint)}.`);
  }
  return { metric: checkName(metric), value, step: checkStep(step), epoch, checkpoint };
}

interface RunProgressOptions {
  /** The file that `write` keeps. */
  file: string;
  periodMs: number;
  /** It may give a longer time to wait than the period. */
  write(record: ProgressRecord): number | void;
}

/** Follows a run's status, best result and clock, and has them written once a period until the run ends. */
export class RunProgress {
  readonly #file: string;
  readonly #heartbeat: Heartbeat;
  #timeline = new Timeline();
  #best: BestResult | null = null;
  #speed: Speed | null = null;
  /** When the run would have begun if it had never paused. Undefined while it is not running. */
  #origin: number | undefined;
  #end: { status: RunStatus; ending: RunEnding } | undefined;
  #isBlank = true;

  constructor({ file, periodMs, write }: RunProgressOptions) {
    this.#file = file;
    this.#heartbeat = new Heartbeat({
      file,
      periodMs,
      write: (nextWithinMs) => write(this.#record(nextWithinMs)),
      finalize: (status, ending) => this.end(status, ending),
    });
  }

  /** Notes that something was logged, so that the run is going on. */
  touch(): void {
    this.#isBlank = false;
    this.#startClock(Date.now());
    this.#heartbeat.start();
  }

  addRows(rows: readonly MetricRow[]): void {
    for (const { step, time } of rows) {
      this.#timeline.add(step, Math.round(time - this.#startClock(time)) / 1000);
      if (this.#end && step > (this.#end.ending.step ?? -1)) this.#end = undefined;
    }
    this.touch();
  }

  /** JSON has no Infinity, and a run that never did better has no best result to show. */
  setBest(best: BestResult): void {
    const checkpoint = best.checkpoint && relative(dirname(this.#file), resolve(best.checkpoint));
    this.#best = Number.isFinite(best.value) ? { ...best, checkpoint } : null;
    this.touch();
  }

  setSpeed(speed: Speed): void {
    this.#speed = speed;
    this.touch();
  }

  flush(): void {
    this.#heartbeat.flush();
  }

  end(status: RunStatus, { reason, step, weights }: RunEnding): void {
    // A run that fails before it logs anything is recorded, but never in place of an earlier one.
    if (this.#isBlank && (reason === undefined || existsSync(this.#file))) return;
    this.#isBlank = false;
    // A test after training ends the run a second time, at the same step, and must not erase why it stopped.
    const earlier = this.#end?.status === status ? this.#end.ending : {};
    const ending = { reason: reason ?? earlier.reason, step: step ?? earlier.step ?? this.#timeline.lastStep, weights };
    this.#end = { status, ending };
    this.#origin = undefined;
    this.#heartbeat.finish();
  }

  stateDict(): ProgressState {
    return {
      best: this.#best && { ...this.#best },
      timeline: this.#timeline.stateDict(),
      speed: this.#speed && { ...this.#speed },
    };
  }

  /** The first release's states have no progress. */
  loadStateDict(state: ProgressState | undefined): void {
    this.#timeline = new Timeline(state?.timeline);
    this.#best = state?.best ? { ...state.best } : null;
    this.#speed = state?.speed ?? null;
    this.#origin = this.#end = undefined;
  }

  #startClock(time: number): number {
    return (this.#origin ??= time - 1000 * this.#timeline.lastSeconds);
  }

  #record(nextWithinMs: number): ProgressRecord {
    const { status, ending } = (this.#origin === undefined && this.#end) || { status: 'running', ending: {} };
    return { status: String(status), ending, heardAt: Date.now(), nextWithinMs, ...this.stateDict() };
  }
}
