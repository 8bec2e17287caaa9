import { warn } from '../core/warn.ts';
import { MlflowError, type MlflowClient } from './mlflow-client.ts';

/** Our own name for a run. A checkpoint can hold it before the server has answered, and finds the run by it. */
const RUN_KEY_TAG = 'x-train.run_key';

export interface RunIdentity {
  experiment: { name: string } | { id: string };
  runName: string | undefined;
  runKey: string;
  startTime: number;
  /** The run that MLFLOW_RUN_ID names. No other will do. */
  givenId?: string;
  /** The run that a checkpoint names. */
  resumedId?: string;
}

/** A metric's value, a parameter or a tag. Only the first has a step and a timestamp. */
export interface Entry {
  key: string;
  value: number | string;
  step?: number;
  timestamp?: number;
}

export type Field = 'metrics' | 'params' | 'tags';

interface RunJson {
  info: { run_id: string; lifecycle_stage?: string; artifact_uri?: string };
  data?: Partial<Record<Field, Entry[]>>;
}

/** The run or its experiment is not there, and asking again will not bring it back. */
export class GoneError extends Error {}

/** A run on the server. */
export class RemoteRun {
  readonly id: string;
  readonly artifactUri: string | undefined;
  /** The parameters of the deleted run whose place this one takes. */
  inherited: Entry[] = [];
  readonly #client: MlflowClient;
  readonly #runKey: string;
  #stored!: Record<Field, Map<string, Entry>>;

  constructor(client: MlflowClient, runKey: string, json: RunJson) {
    this.id = json.info.run_id;
    this.artifactUri = json.info.artifact_uri;
    this.#client = client;
    this.#runKey = runKey;
    this.#read(json);
  }

  /** What the server had at the last look. Of a metric, that is the value with the highest step. */
  stored(field: Field): Map<string, Entry> {
    return this.#stored[field];
  }

  async refresh(signal: AbortSignal): Promise<void> {
    const json = await getRun(this.#client, this.id, signal);
    if (!json || isDeleted(json)) throw new GoneError(`the run ${this.id} or its experiment has been deleted`);
    this.#read(json);
  }

  async log(field: Field, entries: readonly Entry[], signal: AbortSignal): Promise<void> {
    // Protobuf's JSON spells NaN and the infinities as strings.
    const spelt = entries.map((entry) =>
      Number.isFinite(entry.value) ? entry : { ...entry, value: String(entry.value) },
    );
    await this.#client.call('runs/log-batch', { run_id: this.id, [field]: spelt }, signal);
    if (field === 'params') for (const entry of entries) this.#stored.params.set(entry.key, entry);
  }

  /** Throws unless the server can store something for this run. */
  checkWritable(signal: AbortSignal): Promise<void> {
    return this.log('tags', [{ key: RUN_KEY_TAG, value: this.#runKey }], signal);
  }

  #read({ data = {} }: RunJson): void {
    const byKey = (field: Field): Map<string, Entry> => new Map(data[field]?.map((entry) => [entry.key, entry]));
    this.#stored = { metrics: byKey('metrics'), params: byKey('params'), tags: byKey('tags') };
  }
}

const isDeleted = ({ info }: RunJson): boolean => info.lifecycle_stage === 'deleted';

/** Finds the run, or makes it. Looking first also keeps a retry after a lost answer from making a second one. */
export async function openRemoteRun(client: MlflowClient, run: RunIdentity, signal: AbortSignal): Promise<RemoteRun> {
  const { givenId, resumedId, runKey } = run;
  const namedId = givenId ?? resumedId;
  const named = namedId === undefined ? undefined : await getRun(client, namedId, signal);
  if (named && !isDeleted(named)) return new RemoteRun(client, runKey, named);
  if (givenId) throw new GoneError(`the run ${givenId} of MLFLOW_RUN_ID ${named ? 'is deleted' : 'does not exist'}`);

  const experimentId = await openExperiment(client, run.experiment, signal);
  const search = {
    experiment_ids: [experimentId],
    filter: `tags.\`${RUN_KEY_TAG}\` = '${runKey}'`,
    run_view_type: 'ALL',
  };
  const { runs = [] } = await client.call<{ runs?: RunJson[] }>('runs/search', search, signal);
  const creation = {
    experiment_id: experimentId,
    run_name: run.runName,
    start_time: run.startTime,
    tags: [{ key: RUN_KEY_TAG, value: runKey }],
  };
  const active = runs.find((found) => !isDeleted(found));
  const json = active ?? (await client.call<{ run: RunJson }>('runs/create', creation, signal)).run;
  const opened = new RemoteRun(client, runKey, json);
  const deleted = named ?? runs.find(isDeleted);
  const formerId = deleted?.info.run_id ?? resumedId;
  if (formerId && !active) {
    warn(`MLflow's run ${formerId} is deleted. The run ${opened.id} goes on from here, with the same parameters.`);
  }
  opened.inherited = deleted?.data?.params ?? [];
  return opened;
}

async function getRun(client: MlflowClient, id: string, signal: AbortSignal): Promise<RunJson | undefined> {
  return (await lookUp<{ run: RunJson }>(client, 'runs/get', { run_id: id }, signal))?.run;
}

/** If a parallel job makes the experiment first, creating it fails and the retry finds it. */
async function openExperiment(
  client: MlflowClient,
  wanted: RunIdentity['experiment'],
  signal: AbortSignal,
): Promise<string> {
  type Found = { experiment: { experiment_id: string; name: string; lifecycle_stage?: string } };
  const found = await ('id' in wanted
    ? lookUp<Found>(client, 'experiments/get', { experiment_id: wanted.id }, signal)
    : lookUp<Found>(client, 'experiments/get-by-name', { experiment_name: wanted.name }, signal));
  if (found?.experiment.lifecycle_stage === 'deleted') {
    throw new GoneError(`the experiment "${found.experiment.name}" is deleted`);
  }
  if (found) return found.experiment.experiment_id;
  if ('id' in wanted) throw new GoneError(`the experiment ${wanted.id} of MLFLOW_EXPERIMENT_ID does not exist`);
  return (await client.call<Found['experiment']>('experiments/create', wanted, signal)).experiment_id;
}

/** Gives undefined if there is no such thing. A malformed id counts as that. */
async function lookUp<Answer>(
  client: MlflowClient,
  endpoint: string,
  query: Record<string, string>,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  try {
    return await client.call<Answer>(`${endpoint}?${new URLSearchParams(query)}`, undefined, signal);
  } catch (error) {
    const isMissing =
      error instanceof MlflowError && /^(RESOURCE_DOES_NOT_EXIST|INVALID_PARAMETER_VALUE)$/.test(error.code ?? '');
    if (isMissing) return undefined;
    throw error;
  }
}
