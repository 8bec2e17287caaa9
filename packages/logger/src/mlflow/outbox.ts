import { warn } from '../core/warn.ts';
import { MlflowError, type MlflowClient } from './mlflow-client.ts';
import { openRemoteRun, type RemoteRun, type RunIdentity } from './remote-run.ts';

// A request may hold 1,000 metrics, 100 parameters or tags, and 1 MB. 25 of the longest values stay under that size.
const METRICS_PER_BATCH = 1000;
const PAIRS_PER_BATCH = 25;

export interface Point {
  key: string;
  value: number;
  step: number;
  timestamp: number;
}

export type RemoteStatus = 'RUNNING' | 'FINISHED' | 'FAILED' | 'KILLED';

/** Stored by column, since a long outage would put many small objects in every checkpoint. */
export interface OutboxState {
  keys: string[];
  values: Float64Array;
  steps: Float64Array;
  timestamps: Float64Array;
  params: [string, string][];
}

/** What the server has yet to get of one run. Nothing leaves before the server has confirmed it. */
export class Outbox {
  readonly identity: RunIdentity;
  readonly params = new Map<string, string>();
  readonly tags = new Map<string, string>();
  status: RemoteStatus | undefined;
  /** Values given up on: pushed out of the backlog, or refused. */
  lost = 0;
  #points: Point[] = [];
  #sending: Point[] = [];
  #run: RemoteRun | undefined;
  #sentStatus: RemoteStatus | undefined;
  #warnedOfRefusal = false;
  #warnedOfRepeat = false;
  /** Points from before this came with a checkpoint, and it is no news that the server has them. */
  readonly #createdAt = Date.now();
  readonly #client: MlflowClient;
  readonly #maxBacklog: number;

  constructor(client: MlflowClient, identity: RunIdentity, maxBacklog: number) {
    this.#client = client;
    this.identity = identity;
    this.#maxBacklog = maxBacklog;
  }

  get runId(): string | undefined {
    return this.#run?.id;
  }

  get isEmpty(): boolean {
    return this.#backlog + this.params.size + this.tags.size === 0 && this.status === this.#sentStatus;
  }

  /** What is waiting, in words. */
  describe(): string {
    const status = this.status === this.#sentStatus ? '' : `, and the status ${this.status}`;
    return `${this.#backlog} metric values, ${this.params.size} parameters, ${this.tags.size} tags${status}`;
  }

  addPoints(points: readonly Point[]): void {
    for (const point of points) this.#points.push(point);
    const excess = this.#backlog - this.#maxBacklog;
    if (excess <= 0) return;
    if (this.lost === 0) warn(`MLflow's backlog is over ${this.#maxBacklog} metric values; the oldest are dropped.`);
    this.lost += this.#points.splice(0, excess).length;
  }

  /** Makes one request, after opening the run if need be. */
  async sendNext(signal: AbortSignal): Promise<void> {
    const run = (this.#run ??= await openRemoteRun(this.#client, this.identity, signal));
    const mustReopen = this.status === 'RUNNING' && this.#sentStatus !== 'RUNNING';
    if (mustReopen) await this.#sendStatus(run, signal);
    else if (this.params.size > 0) await this.#sendParams(run, signal);
    else if (this.tags.size > 0) await this.#sendPairs('tags', run, signal);
    else if (this.#backlog > 0) await this.#sendPoints(run, signal);
    else await this.#sendStatus(run, signal);
  }

  stateDict(): OutboxState {
    const points = this.#sending.concat(this.#points);
    return {
      keys: points.map(({ key }) => key),
      values: new Float64Array(points.map(({ value }) => value)),
      steps: new Float64Array(points.map(({ step }) => step)),
      timestamps: new Float64Array(points.map(({ timestamp }) => timestamp)),
      params: [...this.params],
    };
  }

  loadStateDict({ keys, values, steps, timestamps, params }: OutboxState): void {
    this.addPoints(keys.map((key, i) => ({ key, value: values[i]!, step: steps[i]!, timestamp: timestamps[i]! })));
    for (const [key, value] of params) this.params.set(key, value);
  }

  get #backlog(): number {
    return this.#sending.length + this.#points.length;
  }

  async #sendPoints(run: RemoteRun, signal: AbortSignal): Promise<void> {
    if (this.#sending.length === 0) {
      // The API cannot delete a metric, so a resumed run skips the steps that the server already has.
      const count = Math.min(METRICS_PER_BATCH, Math.ceil(this.#maxBacklog / 2));
      this.#sending = this.#points.splice(0, count).filter(({ key, step, timestamp }) => {
        const isNew = step > (run.lastSteps.get(key) ?? -1);
        if (isNew) run.lastSteps.delete(key);
        else if (timestamp >= this.#createdAt) this.#warnOfRepeat(key, run);
        return isNew;
      });
    }
    // Protobuf's JSON spells NaN and the infinities as strings.
    const metrics = this.#sending.map((point) =>
      Number.isFinite(point.value) ? point : { ...point, value: String(point.value) },
    );
    if (metrics.length > 0) await this.#post('runs/log-batch', { run_id: run.id, metrics }, metrics.length, signal);
    this.#sending = [];
  }

  #warnOfRepeat(key: string, { lastSteps }: RemoteRun): void {
    if (this.#warnedOfRepeat) return;
    this.#warnedOfRepeat = true;
    warn(`MLflow keeps the values that it got before the resume, such as "${key}" up to step ${lastSteps.get(key)}.`);
  }

  async #sendParams(run: RemoteRun, signal: AbortSignal): Promise<void> {
    for (const [key, value] of this.params) {
      if (!run.params.has(key)) continue;
      if (run.params.get(key) !== value) warn(`MLflow cannot change a parameter, so "${key}" keeps its first value.`);
      this.params.delete(key);
    }
    for (const [key, value] of await this.#sendPairs('params', run, signal)) run.params.set(key, value);
  }

  async #sendPairs(field: 'params' | 'tags', run: RemoteRun, signal: AbortSignal): Promise<[string, string][]> {
    const batch = [...this[field]].slice(0, PAIRS_PER_BATCH);
    const body = { run_id: run.id, [field]: batch.map(([key, value]) => ({ key, value })) };
    if (batch.length > 0) await this.#post('runs/log-batch', body, batch.length, signal);
    for (const [key, value] of batch) if (this[field].get(key) === value) this[field].delete(key);
    return batch;
  }

  async #sendStatus(run: RemoteRun, signal: AbortSignal): Promise<void> {
    const { status } = this;
    const body = { run_id: run.id, status, end_time: status === 'RUNNING' ? undefined : Date.now() };
    await this.#post('runs/update', body, 1, signal);
    this.#sentStatus = status;
  }

  /** A request that the server calls invalid would block all behind it for ever, so it is given up. */
  async #post(endpoint: string, body: object, count: number, signal: AbortSignal): Promise<void> {
    try {
      await this.#client.call(endpoint, body, signal);
    } catch (error) {
      if (!(error instanceof MlflowError)) throw error;
      if (error.status !== 413 && !/^INVALID_(PARAMETER_VALUE|STATE)$/.test(error.code ?? '')) throw error;
      if (!this.#warnedOfRefusal) warn(`MLflow refused ${count} values (${error.message}).`);
      this.#warnedOfRefusal = true;
      this.lost += count;
    }
  }
}
