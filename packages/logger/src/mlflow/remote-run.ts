import { MlflowError, type MlflowClient } from './mlflow-client.ts';

/** Our own name for a run. A checkpoint can hold it before the server has answered, and finds the run by it. */
const RUN_KEY_TAG = 'x-train.run_key';

export interface RunIdentity {
  experimentName: string;
  runName: string | undefined;
  runKey: string;
  startTime: number;
}

/** A run on the server, as it was when we opened it. */
export interface RemoteRun {
  id: string;
  params: Map<string, string>;
  /** The highest step of each metric. */
  lastSteps: Map<string, number>;
}

interface RunJson {
  info: { run_id: string };
  data?: { params?: { key: string; value: string }[]; metrics?: { key: string; step?: number | string }[] };
}

/** Finds the run, or makes it. Looking first also keeps a retry after a lost answer from making a second one. */
export async function openRemoteRun(client: MlflowClient, run: RunIdentity, signal: AbortSignal): Promise<RemoteRun> {
  const experimentId = await openExperiment(client, run.experimentName, signal);
  const search = { experiment_ids: [experimentId], filter: `tags.\`${RUN_KEY_TAG}\` = '${run.runKey}'` };
  const creation = {
    experiment_id: experimentId,
    run_name: run.runName,
    start_time: run.startTime,
    tags: [{ key: RUN_KEY_TAG, value: run.runKey }],
  };
  const { info, data } =
    (await client.call<{ runs?: RunJson[] }>('runs/search', search, signal)).runs?.[0] ??
    (await client.call<{ run: RunJson }>('runs/create', creation, signal)).run;
  return {
    id: info.run_id,
    params: new Map(data?.params?.map(({ key, value }) => [key, value ?? ''])),
    lastSteps: new Map(data?.metrics?.map(({ key, step }) => [key, Number(step ?? 0)])),
  };
}

/** If a parallel job makes the experiment first, creating it fails and the retry finds it. */
async function openExperiment(client: MlflowClient, name: string, signal: AbortSignal): Promise<string> {
  type Found = { experiment: { experiment_id: string } };
  try {
    const endpoint = `experiments/get-by-name?${new URLSearchParams({ experiment_name: name })}`;
    return (await client.call<Found>(endpoint, undefined, signal)).experiment.experiment_id;
  } catch (error) {
    if (!(error instanceof MlflowError) || error.code !== 'RESOURCE_DOES_NOT_EXIST') throw error;
    return (await client.call<Found['experiment']>('experiments/create', { name }, signal)).experiment_id;
  }
}
