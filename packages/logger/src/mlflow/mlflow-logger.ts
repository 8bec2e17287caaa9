import { randomUUID } from 'node:crypto';
import { BufferedLogger, type MetricRow } from '../core/buffered-logger.ts';
import { toMilliseconds } from '../core/checks.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { LoggerState, RunStatus } from '../core/logger.ts';
import { warn } from '../core/warn.ts';
import { Delivery } from './delivery.ts';
import { MlflowClient } from './mlflow-client.ts';
import { cut, MlflowKeys } from './mlflow-keys.ts';
import { Outbox, type OutboxState } from './outbox.ts';

const MAX_PARAM_LENGTH = 6000;
const MAX_TAG_LENGTH = 5000;
const MAX_EXPERIMENT_NAME_LENGTH = 500;

export interface MlflowLoggerOptions {
  /** The server's http(s) address. Defaults to MLFLOW_TRACKING_URI; one of the two is needed. */
  trackingUri?: string;
  /** The experiment, made if it is missing. Defaults to MLFLOW_EXPERIMENT_NAME, else 'Default'. */
  experimentName?: string;
  /** The run's name. By default the server picks one. */
  runName?: string;
  /** Tags to set on the run. */
  tags?: Readonly<Record<string, string>>;
  /** How long a request may take, and how long `finalize` waits for a server that takes nothing. Defaults to 10. */
  timeoutSeconds?: number;
  /** How many metric values are kept while the server is away. Defaults to 100,000. */
  maxBacklog?: number;
}

interface MlflowState {
  runKey: string;
  startTime: number;
  metricKeys: [string, string][];
  paramKeys: [string, string][];
  outbox: OutboxState;
}

/** Logs to an MLflow tracking server, in the background. Await `finalize` to have everything delivered. */
export class MlflowLogger extends BufferedLogger {
  readonly name: string;
  readonly #client: MlflowClient;
  readonly #runName: string | undefined;
  readonly #tags: [string, string][];
  readonly #timeoutMs: number;
  readonly #maxBacklog: number;
  #metricKeys = new MlflowKeys();
  #paramKeys = new MlflowKeys();
  #delivery: Delivery;

  constructor(options: MlflowLoggerOptions = {}) {
    super();
    this.#timeoutMs = toMilliseconds('timeoutSeconds', options.timeoutSeconds ?? 10);
    this.#client = new MlflowClient(options.trackingUri ?? process.env.MLFLOW_TRACKING_URI, this.#timeoutMs);
    this.name = options.experimentName ?? (process.env.MLFLOW_EXPERIMENT_NAME || 'Default');
    if (!(this.name.length > 0 && this.name.length <= MAX_EXPERIMENT_NAME_LENGTH)) {
      throw new TypeError(`experimentName must have 1 to ${MAX_EXPERIMENT_NAME_LENGTH} characters.`);
    }
    this.#maxBacklog = options.maxBacklog ?? 100_000;
    if (!Number.isSafeInteger(this.#maxBacklog) || this.#maxBacklog < 1) {
      throw new RangeError(`maxBacklog must be a whole number from 1 up, not ${this.#maxBacklog}.`);
    }
    this.#runName = options.runName;
    const tagKeys = new MlflowKeys();
    this.#tags = Object.entries(options.tags ?? {}).map(([name, value]) => [
      tagKeys.keyOf(name),
      fit(name, value, MAX_TAG_LENGTH),
    ]);
    this.#delivery = this.#newDelivery(randomUUID(), Date.now());
  }

  override get kind(): string {
    return 'mlflow';
  }

  /** The run's id, once the server has given one. */
  get version(): string | undefined {
    return this.#delivery.outbox.runId;
  }

  override logHyperparams(params: object): void {
    const flat = flattenHyperparams(params, this.groupSeparator);
    if (!this.isRankZero) return;
    this.#send(({ params }) => {
      for (const [name, value] of flat) params.set(this.#paramKeys.keyOf(name), fit(name, value, MAX_PARAM_LENGTH));
    });
  }

  override async finalize(status: RunStatus): Promise<void> {
    this.save();
    const { outbox } = this.#delivery;
    if (outbox.status === undefined) return;
    outbox.status = status === 'success' ? 'FINISHED' : ['aborted', 'pruned'].includes(status) ? 'KILLED' : 'FAILED';
    await this.#delivery.finish(this.#timeoutMs);
  }

  /** Holds the backlog too, so that a kill loses nothing from before the checkpoint. */
  override stateDict(): LoggerState {
    const state = super.stateDict();
    const { outbox } = this.#delivery;
    const run: MlflowState = {
      runKey: outbox.identity.runKey,
      startTime: outbox.identity.startTime,
      metricKeys: this.#metricKeys.entries(),
      paramKeys: this.#paramKeys.entries(),
      outbox: outbox.stateDict(),
    };
    return { ...state, run };
  }

  override loadStateDict(state: LoggerState): void {
    super.loadStateDict(state);
    if (!this.isRankZero) return;
    const run = state.run as MlflowState;
    this.#delivery.stop();
    this.#delivery = this.#newDelivery(run.runKey, run.startTime);
    this.#metricKeys = new MlflowKeys(run.metricKeys);
    this.#paramKeys = new MlflowKeys(run.paramKeys);
    if (run.metricKeys.length + run.paramKeys.length > 0) this.#send((outbox) => outbox.loadStateDict(run.outbox));
  }

  protected override writeRows(rows: readonly MetricRow[]): void {
    const points = rows.flatMap(({ step, time, names, values }) =>
      names.map((name, i) => ({ key: this.#metricKeys.keyOf(name), value: values[i]!, step, timestamp: time })),
    );
    this.#send((outbox) => outbox.addPoints(points));
  }

  #send(fill: (outbox: Outbox) => void): void {
    const { outbox } = this.#delivery;
    if (outbox.status === undefined) for (const [key, value] of this.#tags) outbox.tags.set(key, value);
    outbox.status = 'RUNNING';
    fill(outbox);
    this.#delivery.start();
  }

  #newDelivery(runKey: string, startTime: number): Delivery {
    const identity = { experimentName: this.name, runName: this.#runName, runKey, startTime };
    return new Delivery(new Outbox(this.#client, identity, this.#maxBacklog), this.#client.address);
  }
}

function fit(name: string, value: unknown, length: number): string {
  const text = String(value);
  if (text.length > length) warn(`MLflow gets only the first ${length} characters of "${name}".`);
  return cut(text, length);
}
