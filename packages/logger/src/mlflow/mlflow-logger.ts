import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { checkOptionNames } from '@x/options';
import { BufferedLogger, type MetricRow } from '../core/buffered-logger.ts';
import { toMilliseconds } from '../core/checks.ts';
import { flattenHyperparams, type Hyperparam, type Hyperparams } from '../core/flatten-hyperparams.ts';
import type { LoggerState, RunStatus } from '../core/logger.ts';
import { warn } from '../core/warn.ts';
import { Delivery } from './delivery.ts';
import { MlflowClient } from './mlflow-client.ts';
import { cut, MlflowKeys } from './mlflow-keys.ts';
import { Outbox, type OutboxState } from './outbox.ts';
import type { RunIdentity } from './remote-run.ts';
import type { Artifact } from './uploads.ts';

const MAX_PARAM_LENGTH = 6000;
const MAX_TAG_LENGTH = 5000;
const MAX_EXPERIMENT_NAME_LENGTH = 500;

export interface MlflowLoggerOptions {
  /** The server's http(s) address. Defaults to MLFLOW_TRACKING_URI; one of the two is needed. */
  trackingUri?: string;
  /** The experiment, made if it is missing. Defaults to MLFLOW_EXPERIMENT_ID, MLFLOW_EXPERIMENT_NAME or 'Default'. */
  experimentName?: string;
  /** The run's name. By default the server picks one. */
  runName?: string;
  /** Tags to set on the run. */
  tags?: Readonly<Record<string, string>>;
  /** How long a request may take, and how long `finalize` waits for a server that takes nothing. Defaults to 10. */
  timeoutSeconds?: number;
  /** How many metric values are kept while the server is away. Defaults to 100,000. */
  maxBacklog?: number;
  /** Which artifacts are uploaded: all (the default), none, or those named, such as `['report.html']`. */
  artifacts?: boolean | readonly string[];
}

interface MlflowState {
  runKey: string;
  startTime: number;
  metricKeys: [string, string][];
  paramKeys: [string, string][];
  outbox: OutboxState;
  // Older states lack the rest.
  /** The run's id, and the logger's name at the time. */
  remote?: { id: string; name: string } | null;
  hyperparams?: [string, Hyperparam][];
}

/** Logs to an MLflow tracking server, in the background. Await `finalize` to have everything delivered. */
export class MlflowLogger extends BufferedLogger {
  readonly name: string;
  readonly #client: MlflowClient;
  readonly #place: Pick<RunIdentity, 'experiment' | 'runName' | 'givenId'>;
  readonly #artifacts: boolean | readonly string[];
  readonly #tags: [string, string][];
  readonly #timeoutMs: number;
  readonly #maxBacklog: number;
  #metricKeys = new MlflowKeys();
  #paramKeys = new MlflowKeys();
  #hyperparams = new Map<string, Hyperparam>();
  #isConfigStale = false;
  #delivery: Delivery;

  constructor(options: MlflowLoggerOptions = {}) {
    super();
    const known = ['trackingUri', 'experimentName', 'runName', 'tags', 'timeoutSeconds', 'maxBacklog', 'artifacts'];
    if (new.target === MlflowLogger) checkOptionNames('MlflowLogger', options, known);
    this.#timeoutMs = toMilliseconds('timeoutSeconds', options.timeoutSeconds ?? 10);
    this.#client = new MlflowClient(options.trackingUri ?? process.env.MLFLOW_TRACKING_URI, this.#timeoutMs);
    const { MLFLOW_RUN_ID, MLFLOW_EXPERIMENT_ID, MLFLOW_EXPERIMENT_NAME } = process.env;
    const id = options.experimentName == null && MLFLOW_EXPERIMENT_ID;
    this.name = options.experimentName ?? (id || MLFLOW_EXPERIMENT_NAME || 'Default');
    if (!(this.name.length > 0 && this.name.length <= MAX_EXPERIMENT_NAME_LENGTH)) {
      throw new TypeError(`experimentName must have 1 to ${MAX_EXPERIMENT_NAME_LENGTH} characters.`);
    }
    this.#maxBacklog = options.maxBacklog ?? 100_000;
    if (!Number.isSafeInteger(this.#maxBacklog) || this.#maxBacklog < 1) {
      throw new RangeError(`maxBacklog must be a whole number from 1 up, not ${this.#maxBacklog}.`);
    }
    this.#artifacts = options.artifacts ?? true;
    if (typeof this.#artifacts !== 'boolean' && !Array.isArray(this.#artifacts)) {
      throw new TypeError("artifacts must be true, false or a list of names, such as ['report.html'].");
    }
    const { runName } = options;
    const givenId = MLFLOW_RUN_ID || undefined;
    // As in MLflow's own client, so that a second logger or a child process does not write into the same run.
    delete process.env.MLFLOW_RUN_ID;
    this.#place = { experiment: id ? { id } : { name: this.name }, runName, givenId };
    const tagKeys = new MlflowKeys();
    this.#tags = Object.entries({ ...(givenId && runName && { 'mlflow.runName': runName }), ...options.tags }).map(
      ([name, value]) => [tagKeys.keyOf(name), fit(name, value, MAX_TAG_LENGTH)],
    );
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
    if (this.isRankZero) this.#addHyperparams(flat);
  }

  /** Uploads the file in the background, as it is when its turn comes. */
  override logArtifact(name: string, file: string): void {
    if (typeof name !== 'string' || name.split(/[/\\]/).some((part) => /^\.{0,2}$/.test(part))) {
      throw new TypeError(`An artifact's name must be a relative path, such as "plots/roc.png", not "${name}".`);
    }
    const artifact = { file: resolve(file) };
    if (this.isRankZero) this.#upload(name, artifact);
  }

  override async finalize(status: RunStatus): Promise<void> {
    this.save();
    const { outbox } = this.#delivery;
    if (outbox.status === undefined) return;
    if (this.#isConfigStale) {
      this.#upload('config.json', { text: `${JSON.stringify(Object.fromEntries(this.#hyperparams), null, 2)}\n` });
      this.#isConfigStale = false;
    }
    outbox.status = status === 'success' ? 'FINISHED' : ['aborted', 'pruned'].includes(status) ? 'KILLED' : 'FAILED';
    await this.#delivery.finish(this.#timeoutMs);
  }

  /** Holds the backlog too, so that a kill loses nothing from before the checkpoint. */
  override stateDict(): LoggerState {
    const state = super.stateDict();
    const { outbox } = this.#delivery;
    const id = outbox.runId ?? outbox.identity.givenId ?? outbox.identity.resumedId;
    const run: MlflowState = {
      runKey: outbox.identity.runKey,
      startTime: outbox.identity.startTime,
      metricKeys: this.#metricKeys.entries(),
      paramKeys: this.#paramKeys.entries(),
      outbox: outbox.stateDict(),
      remote: id === undefined ? null : { id, name: this.name },
      hyperparams: [...this.#hyperparams],
    };
    return { ...state, run };
  }

  override loadStateDict(state: LoggerState): void {
    super.loadStateDict(state);
    if (!this.isRankZero) return;
    const run = state.run as MlflowState;
    this.#delivery.stop();
    const resumedId = run.remote?.name === this.name ? run.remote.id : undefined;
    this.#delivery = this.#newDelivery(run.runKey, run.startTime, resumedId);
    this.#metricKeys = new MlflowKeys(run.metricKeys);
    this.#paramKeys = new MlflowKeys(run.paramKeys);
    if (run.metricKeys.length + run.paramKeys.length > 0) this.#send((outbox) => outbox.loadStateDict(run.outbox));
    // The run may turn out to be another one, which has none of these yet.
    this.#hyperparams = new Map();
    if (run.hyperparams?.length) this.#addHyperparams(new Map(run.hyperparams));
  }

  protected override writeRows(rows: readonly MetricRow[]): void {
    const points = rows.flatMap(({ step, time, names, values }) =>
      names.map((name, i) => ({ key: this.#metricKeys.keyOf(name), value: values[i]!, step, timestamp: time })),
    );
    this.#send((outbox) => outbox.addPoints(points));
  }

  #addHyperparams(flat: Hyperparams): void {
    this.#send(({ params }) => {
      for (const [name, value] of flat) {
        if (this.#hyperparams.get(name) === value) continue;
        this.#hyperparams.set(name, value);
        this.#isConfigStale = true;
        params.set(this.#paramKeys.keyOf(name), fit(name, value, MAX_PARAM_LENGTH));
      }
    });
  }

  #upload(name: string, artifact: Artifact): void {
    if (!(typeof this.#artifacts === 'boolean' ? this.#artifacts : this.#artifacts.includes(name))) return;
    // A run that has ended takes files as it is, and is not opened again for them.
    if (this.#delivery.outbox.status === undefined) this.#send(() => {});
    this.#delivery.outbox.uploads.waiting.set(name, artifact);
    this.#delivery.start();
  }

  #send(fill: (outbox: Outbox) => void): void {
    const { outbox } = this.#delivery;
    if (outbox.status === undefined) for (const [key, value] of this.#tags) outbox.tags.set(key, value);
    outbox.status = 'RUNNING';
    fill(outbox);
    this.#delivery.start();
  }

  #newDelivery(runKey: string, startTime: number, resumedId?: string): Delivery {
    const identity = { ...this.#place, runKey, startTime, resumedId };
    return new Delivery(new Outbox(this.#client, identity, this.#maxBacklog), this.#client.address);
  }
}

function fit(name: string, value: unknown, length: number): string {
  const text = String(value);
  if (text.length > length) warn(`MLflow gets only the first ${length} characters of "${name}".`);
  return cut(text, length);
}
