// The main script of a trial's process.
import { relative } from 'node:path';
import { getRank } from '@x/distributed';
import { CALL_VARIABLE, recordFileOf, UNUSABLE, type Call } from './call.ts';
import { readJson, writeJson, type CallRecord } from './sweep-folder.ts';
import type { Trial, TrialOutcome } from './trial.ts';

const call = readJson<Call>(process.env[CALL_VARIABLE]!)!;
let isOrphan = false;

function giveUp(reason: unknown): never {
  console.error(reason);
  process.exit(UNUSABLE);
}

/** The pipe from the sweep closes when that ends, however it does. A Trainer takes the signal as a cue to save. */
function followSweep(): void {
  process.stdin.on('end', () => {
    isOrphan = true;
    process.kill(process.pid, 'SIGTERM');
  });
  process.stdin.resume().unref?.();
}

function toRecord(outcome: TrialOutcome | undefined): CallRecord {
  const { metrics = {}, checkpoint } = outcome ?? {};
  const numbers = Object.entries(metrics).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
  const score = metrics[call.monitor];
  if (typeof score !== 'number') {
    const names = numbers.map(([name]) => name).join(', ') || 'none';
    giveUp(`A trial must return { metrics } with a number for "${call.monitor}". Its numbers were: ${names}.`);
  }
  if (Number.isNaN(score)) throw new RangeError(`${call.monitor} is NaN.`);
  return {
    metrics: Object.fromEntries(numbers.map(([name, value]) => [name, Number.isFinite(value) ? value : `${value}`])),
    checkpoint: checkpoint && relative(call.trial.dir, checkpoint),
  };
}

async function run(): Promise<CallRecord> {
  const { default: runTrial } = await import(call.module).catch(giveUp);
  if (typeof runTrial !== 'function') giveUp(`${call.module} must have a function as its default export.`);
  const signal = call.isFarewell ? AbortSignal.abort('pruned') : new AbortController().signal;
  let listens = false;
  const trial: Trial = {
    ...call.trial,
    get signal() {
      listens = true;
      return signal;
    },
  };
  try {
    const outcome = await runTrial(trial);
    return call.isFarewell || getRank() > 0 ? {} : { ...toRecord(outcome), listens };
  } catch (error) {
    console.error(error);
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

if (getRank() === 0) followSweep();
const record = await run();
// A trial that a signal cut short has not had its full turn.
if (isOrphan || process.exitCode) process.exit(process.exitCode || 1);
if (getRank() === 0 || record.error !== undefined) await writeJson(recordFileOf(call), record);
process.exit(record.error === undefined ? 0 : 1);
