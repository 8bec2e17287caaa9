import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, createReadStream, existsSync, fstatSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { environmentWithoutRank } from '@x/distributed';
import type { FileLock } from '@x/distributed/lock';
import { CALL_VARIABLE, recordFileOf, UNUSABLE, type Call } from './call.ts';
import { writeJson } from './sweep-folder.ts';

/** How a process ends when it is stopped from outside: by a signal, or by the exit code that stands for one. */
const KILLED = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP', 137, 143, 130];
/** A trial that is killed more often than this most likely runs out of memory. */
const MAX_RESTARTS = 3;
const MAX_QUOTED_BYTES = 2000;

/** Runs a call in a process of its own, and sees to it that its record is written. */
export async function runCall(call: Call, lock: FileLock, launcher: readonly string[]): Promise<void> {
  const logFile = join(call.trial.dir, 'output.log');
  for (let restarts = 0; !existsSync(recordFileOf(call)); restarts++) {
    const { end, logStart } = await runProcess(call, lock, launcher, logFile);
    if (end === UNUSABLE && !call.isFarewell) {
      const start = Math.max(logStart, statSync(logFile).size - MAX_QUOTED_BYTES);
      const output = await text(createReadStream(logFile, { start }));
      throw new Error(`The sweep cannot use ${fileURLToPath(call.module)}:\n${output.trim()}`);
    }
    if (existsSync(recordFileOf(call)) || (KILLED.includes(end) && restarts < MAX_RESTARTS)) continue;
    const how = typeof end === 'number' ? `exit code ${end}` : end;
    await writeJson(recordFileOf(call), { error: `Its process ended with ${how}, and gave no result.` });
  }
}

async function runProcess(
  call: Call,
  lock: FileLock,
  launcher: readonly string[],
  logFile: string,
): Promise<{ end: number | string; logStart: number }> {
  const callFile = join(call.trial.dir, '.call.json');
  await writeJson(callFile, call);
  const main = fileURLToPath(import.meta.resolve('#trial-process'));
  const [program, ...args] = [...launcher, process.execPath, ...inheritedFlags(), main];
  const log = openSync(logFile, 'a');
  try {
    const logStart = fstatSync(log).size;
    const env = { ...environmentWithoutRank(), [CALL_VARIABLE]: callFile };
    // The child holds the lock too, so nobody takes over a trial that outlives its sweep for a moment.
    const child = spawn(program!, args, { env, stdio: ['pipe', log, log, lock.fd] });
    const [code, signal] = await once(child, 'close');
    return { end: code ?? signal, logStart };
  } finally {
    closeSync(log);
  }
}

/** Node's flags, such as a loader for TypeScript, without those that say what to run or take a port. */
function inheritedFlags(): string[] {
  const takesValue = /^(-e|-p|-pe|--eval|--print|--input-type)$/;
  const isOwn = /^--(eval=|print=|input-type=|inspect|test|watch)/;
  return process.execArgv.filter(
    (flag, index, flags) => !takesValue.test(flag) && !isOwn.test(flag) && !takesValue.test(flags[index - 1] ?? ''),
  );
}
