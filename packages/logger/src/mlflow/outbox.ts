import { warn } from '../core/warn.ts';
import { BatchSender } from './batch-sender.ts';
import { isRefusal, type MlflowClient } from './mlflow-client.ts';
import { openRemoteRun, type Entry, type RemoteRun, type RunIdentity } from './remote-run.ts';
import { Uploads } from './uploads.ts';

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
  readonly uploads: Uploads;
  status: RemoteStatus | undefined;
  readonly #sender = new BatchSender();
  #points: Point[] = [];
  /** Values pushed out of the backlog. */
  #dropped = 0;
  #isResumed = false;
  /** The highest step of each metric that the server had when the run was resumed. */
  #lastSteps = new Map<string, number>();
  #run: RemoteRun | undefined;
  #sentStatus: RemoteStatus | undefined;
  #warnedOfRepeat = false;
  /** Points from before this came with a checkpoint, and it is no news that the server has them. */
  readonly #createdAt = Date.now();
  readonly #client: MlflowClient;
  readonly #maxBacklog: number;

  constructor(client: MlflowClient, identity: RunIdentity, maxBacklog: number) {
    this.#client = client;
    this.identity = identity;
    this.uploads = new Uploads(client);
    this.#maxBacklog = maxBacklog;
  }

  get runId(): string | undefined {
    return this.#run?.id;
  }

  /** Values given up on: pushed out of the backlog, or refused. */
  get lost(): number {
    return this.#dropped + this.#sender.lost;
  }

  get isEmpty(): boolean {
    const waiting = this.#points.length + this.params.size + this.tags.size + this.uploads.waiting.size;
    return waiting === 0 && this.#sender.isEmpty && this.status === this.#sentStatus;
  }

  /** What is waiting, in words. */
  describe(): string {
    const [params, tags] = (['params', 'tags'] as const).map(
      (field) => this[field].size + this.#sender.waiting(field).length,
    );
    const files = [...this.uploads.waiting.keys()].map((name) => `, ${name}`).join('');
    const status = this.status === this.#sentStatus ? '' : `, and the status ${this.status}`;
    return `${this.#backlog} metric values, ${params} parameters, ${tags} tags${files}${status}`;
  }

  addPoints(points: readonly Point[]): void {
    for (const point of points) this.#points.push(point);
    const excess = this.#backlog - this.#maxBacklog;
    if (excess <= 0) return;
    if (this.#dropped === 0)
      warn(`MLflow's backlog is over ${this.#maxBacklog} metric values; the oldest are dropped.`);
    this.#dropped += this.#points.splice(0, excess).length;
  }

  /** Sends one thing, after opening the run if need be. Files go last, so that a slow one holds up nothing. */
  async sendNext(signal: AbortSignal, onProgress: () => void): Promise<void> {
    const run = (this.#run ??= await this.#open(signal));
    const mustReopen = this.status === 'RUNNING' && this.#sentStatus !== 'RUNNING';
    if (mustReopen) return this.#sendStatus(run, signal);
    if (this.#sender.isEmpty) this.#fillBatch(run);
    if (!this.#sender.isEmpty) return this.#sender.sendNext(run, signal);
    if (this.status !== this.#sentStatus) return this.#sendStatus(run, signal);
    return this.uploads.sendNext(run, signal, onProgress);
  }

  stateDict(): OutboxState {
    const points = (this.#sender.waiting('metrics') as Point[]).concat(this.#points);
    const params = this.#sender.waiting('params').map(({ key, value }): [string, string] => [key, String(value)]);
    return {
      keys: points.map(({ key }) => key),
      values: new Float64Array(points.map(({ value }) => value)),
      steps: new Float64Array(points.map(({ step }) => step)),
      timestamps: new Float64Array(points.map(({ timestamp }) => timestamp)),
      params: [...params, ...this.params],
    };
  }

  loadStateDict({ keys, values, steps, timestamps, params }: OutboxState): void {
    this.#isResumed = true;
    this.addPoints(keys.map((key, i) => ({ key, value: values[i]!, step: steps[i]!, timestamp: timestamps[i]! })));
    for (const [key, value] of params) this.params.set(key, value);
  }

  get #backlog(): number {
    return this.#sender.waiting('metrics').length + this.#points.length;
  }

  async #open(signal: AbortSignal): Promise<RemoteRun> {
    const run = await openRemoteRun(this.#client, this.identity, signal);
    for (const { key, value = '' } of run.inherited) if (!this.params.has(key)) this.params.set(key, String(value));
    if (!this.#isResumed) return run;
    for (const { key, step = 0 } of run.stored('metrics').values()) this.#lastSteps.set(key, Number(step));
    return run;
  }

  #fillBatch(run: RemoteRun): void {
    if (this.params.size > 0) {
      this.#sender.add(
        'params',
        takePairs(this.params).filter((entry) => isNewParam(entry, run)),
      );
    } else if (this.tags.size > 0) {
      this.#sender.add('tags', takePairs(this.tags));
    } else if (this.#points.length > 0) {
      const count = Math.min(METRICS_PER_BATCH, Math.ceil(this.#maxBacklog / 2));
      this.#sender.add(
        'metrics',
        this.#points.splice(0, count).filter((point) => this.#isNewPoint(point)),
      );
    }
  }

  /** The API cannot delete a metric, so a resumed run skips the steps that the server already has. */
  #isNewPoint({ key, step, timestamp }: Point): boolean {
    const lastStep = this.#lastSteps.get(key) ?? -1;
    if (step > lastStep) this.#lastSteps.delete(key);
    else if (timestamp >= this.#createdAt && !this.#warnedOfRepeat) {
      this.#warnedOfRepeat = true;
      warn(`MLflow keeps the values that it got before the resume, such as "${key}" up to step ${lastStep}.`);
    }
    return step > lastStep;
  }

  async #sendStatus(run: RemoteRun, signal: AbortSignal): Promise<void> {
    const { status } = this;
    const body = { run_id: run.id, status, end_time: status === 'RUNNING' ? undefined : Date.now() };
    try {
      await this.#client.call('runs/update', body, signal);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await run.refresh(signal);
      if (error.status !== 400) throw error;
      warn(`MLflow refuses the status ${status} (${error.message}).`);
    }
    this.#sentStatus = status;
  }
}

function takePairs(pairs: Map<string, string>): Entry[] {
  const taken = [...pairs].slice(0, PAIRS_PER_BATCH).map(([key, value]) => ({ key, value }));
  for (const { key } of taken) pairs.delete(key);
  return taken;
}

function isNewParam({ key, value }: Entry, run: RemoteRun): boolean {
  const stored = run.stored('params').get(key);
  if (stored && (stored.value ?? '') !== value)
    warn(`MLflow cannot change a parameter, so "${key}" keeps its first value.`);
  return !stored;
}
