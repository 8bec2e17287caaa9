import { join, resolve } from 'node:path';
import { CALL_VARIABLE, recordFileOf, type Call } from './call.ts';
import { runCall } from './run-call.ts';
import { shareCalls } from './share-calls.ts';
import type { SearchSpace } from './space.ts';
import { adoptFolder, exclusively, readJson, trialFolder, type CallRecord } from './sweep-folder.ts';
import { moduleUrlOf, planSweep, type Plan, type SweepOptions } from './sweep-options.ts';
import type { TrialRow } from './trial.ts';
import { writeComparison } from './write-comparison.ts';
import { writeRanking } from './write-ranking.ts';
import { writeTable } from './write-table.ts';

/** What a finished sweep has found. */
export interface SweepResult<Space extends SearchSpace = SearchSpace> {
  /** Every trial, in the order of their ids. */
  trials: TrialRow<Space>[];
  /** The best of those that trained to the end. Of equal ones, the first. */
  best: TrialRow<Space>;
  /** The path of the table as CSV. */
  table: string;
  /** The path of the comparison page, if the trials logged with a CsvLogger in their folders. */
  report: string | undefined;
}

/** Searches a space, with each trial in a process of its own. Call it again, from any host, to resume or to help. */
export async function sweep<const Space extends SearchSpace>(
  options: SweepOptions<Space>,
): Promise<SweepResult<Space>> {
  if (process.env[CALL_VARIABLE]) {
    throw new Error("sweep was called inside a trial. The trial's module must not be, or import, the sweep's script.");
  }
  const plan = planSweep(options);
  const { dir, parallel = 1, launcher = [], log = console.error } = options;
  const module = moduleUrlOf(options);
  const trials = await exclusively(dir, () => adoptFolder(dir, plan));

  const rows = trials.map((params, id): TrialRow => {
    return { id, status: 'success', params, epochs: 0, metrics: {}, dir: trialFolder(dir, id) };
  });
  const callOf = ({ id, params, dir }: TrialRow, epochs: number, isFarewell = false): Call => {
    const trial = { id, params, dir, epochs, maxEpochs: options.maxEpochs, shared: options.shared };
    return { module, monitor: plan.monitor, trial, isFarewell };
  };
  const recordOf = (call: Call): CallRecord => readJson<CallRecord>(recordFileOf(call))!;

  // A round is judged only once it is complete, so the table does not depend on which trial finished first.
  let [field, farewells] = [rows, [] as Call[]];
  for (const epochs of plan.rounds) {
    await shareCalls([...field.map((row) => callOf(row, epochs)), ...farewells], parallel, async (call, lock) => {
      await runCall(call, lock, launcher);
      log(describeCall(call, recordOf(call)));
    });
    for (const row of field) takeRecord(row, epochs, recordOf(callOf(row, epochs)));
    if (epochs === options.maxEpochs) break;
    const ranked = rank(field, plan).filter(({ status }) => status !== 'failed');
    const pruned = ranked.splice(Math.ceil(field.length / plan.factor));
    for (const row of pruned) row.status = 'pruned';
    farewells = pruned.filter((row) => recordOf(callOf(row, epochs)).listens).map((row) => callOf(row, epochs, true));
    field = ranked;
  }

  const [table, ranked] = [resolve(dir, 'trials.csv'), rank(rows, plan)];
  const best = ranked.find(({ status }) => status === 'success');
  const report = await exclusively(dir, async () => {
    await writeTable(table, rows);
    await writeRanking(dir, plan, ranked, best);
    return writeComparison(dir, ranked);
  });
  if (best) return { trials: rows, best, table, report } as SweepResult<Space>;
  const failed = ranked.find(({ error }) => error !== undefined)!;
  throw new Error(`No trial succeeded. Trial ${failed.id}: ${failed.error} See ${join(failed.dir, 'output.log')}.`);
}

function takeRecord(row: TrialRow, epochs: number, { metrics = {}, checkpoint, error }: CallRecord): void {
  if (error !== undefined) return void Object.assign(row, { status: 'failed', error });
  row.epochs = epochs;
  row.metrics = Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, Number(value)]));
  if (checkpoint !== undefined) row.checkpoint = resolve(row.dir, checkpoint);
}

/** Those that got furthest come first, and among them the best. */
function rank(rows: readonly TrialRow[], { monitor, mode }: Plan): TrialRow[] {
  const cost = ({ metrics }: TrialRow): number => (mode === 'min' ? 1 : -1) * metrics[monitor]!;
  return rows.toSorted((a, b) => b.epochs - a.epochs || cost(a) - cost(b) || a.id - b.id);
}

function describeCall({ trial, monitor, isFarewell }: Call, { metrics, error }: CallRecord): string {
  if (isFarewell) return `Trial ${trial.id} is pruned.`;
  const score = `${monitor} ${Number(Number(metrics?.[monitor]).toPrecision(5))} after epoch ${trial.epochs}`;
  return `Trial ${trial.id} ${JSON.stringify(trial.params)}: ${error === undefined ? score : `failed: ${error}`}`;
}
