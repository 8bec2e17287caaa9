import type { Engine } from '@x/events';
import { createBar, defaultStream, type Bar } from '#platform/monitoring/terminal';
import { findLoss } from '../read-loss.ts';
import { formatDuration, formatMetrics, formatRate } from './format.ts';

export interface ProgressBarOptions<Output = unknown> {
  /** Starts each line, in place of "Epoch 2/10". */
  label?: string;
  /** The numbers to show: names in `engine.state.metrics`, or a function. By default the step's loss and all of them. */
  metrics?: readonly string[] | ((state: Engine<unknown, Output>['state']) => Readonly<Record<string, unknown>>);
  /** Where to write. The default is `process.stderr`, or a browser's console. */
  stream?: { write(text: string): unknown; isTTY?: boolean };
  /** Off a terminal, the seconds between lines within an epoch. 10 by default. */
  lineEverySeconds?: number;
}

const REDRAW_MS = 100;

/** Draws one engine's progress. */
export class ProgressDisplay<Output> {
  readonly #state: Engine<unknown, Output>['state'];
  readonly #options: ProgressBarOptions<Output>;
  readonly #stream: NonNullable<ProgressBarOptions['stream']>;
  readonly #bar: Bar | undefined;
  readonly #intervalMs: number;
  #epoch: { startedAt: number; firstIteration: number } | undefined;
  #shownAt = 0;
  #isDrawn = false;

  constructor({ state }: Engine<unknown, Output>, options: ProgressBarOptions<Output>) {
    this.#state = state;
    this.#options = options;
    this.#stream = options.stream ?? defaultStream();
    this.#bar = createBar(this.#stream, () => Boolean(state.epochLength));
    this.#intervalMs = this.#bar ? REDRAW_MS : (options.lineEverySeconds ?? 10) * 1000;
  }

  startEpoch(): void {
    this.#shownAt = performance.now();
    this.#epoch = { startedAt: this.#shownAt, firstIteration: this.#state.epochIteration };
  }

  /** Runs every iteration, so it reads nothing but the clock until there is something to show. */
  tick(): void {
    const { epochIteration, epochLength } = this.#state;
    if (epochIteration === epochLength) return this.clear();
    if (performance.now() - this.#shownAt < this.#intervalMs) return;
    this.#shownAt = performance.now();
    const text = { label: this.#label(), details: this.#details(false) };
    if (!this.#bar) this.#stream.write(`${text.label} ${text.details}\n`);
    else if (this.#isDrawn) this.#bar.update(epochIteration, text);
    else this.#bar.start(epochLength ?? Infinity, epochIteration, text);
    this.#isDrawn = true;
  }

  clear(): void {
    this.#bar?.stop();
    this.#isDrawn = false;
  }

  endEpoch(): void {
    if (this.#epoch) this.#stream.write(`${this.#label()} ${this.#details(true)}\n`);
    this.#epoch = undefined;
  }

  #label(): string {
    const { epoch, maxEpochs } = this.#state;
    return this.#options.label ?? `Epoch ${epoch}${Number.isFinite(maxEpochs) ? `/${maxEpochs}` : ''}`;
  }

  #details(isFinal: boolean): string {
    const { epoch, maxEpochs, epochIteration, epochLength } = this.#state;
    const seconds = (performance.now() - (this.#epoch?.startedAt ?? NaN)) / 1000;
    const rate = (epochIteration - (this.#epoch?.firstIteration ?? 0)) / seconds;
    const left =
      epochLength === null ? NaN : (((maxEpochs ?? epoch) - epoch + 1) * epochLength - epochIteration) / rate;
    return [
      epochLength === null ? `${epochIteration}` : `${epochIteration}/${epochLength}`,
      rate > 0 && formatRate(rate),
      isFinal && `took ${formatDuration(seconds)}`,
      Number.isFinite(left) && left > 0 && `${formatDuration(left)} left`,
      formatMetrics(this.#metrics()),
    ]
      .filter(Boolean)
      .join(' | ');
  }

  #metrics(): Readonly<Record<string, unknown>> {
    const { metrics } = this.#options;
    if (typeof metrics === 'function') return metrics(this.#state);
    if (metrics) return Object.fromEntries(metrics.map((name) => [name, this.#state.metrics[name]]));
    return { loss: findLoss(this.#state.output), ...this.#state.metrics };
  }
}
