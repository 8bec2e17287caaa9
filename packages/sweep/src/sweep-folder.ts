import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { tryLockFile } from '@x/distributed/lock';
import { writeAtomically } from '@x/platform';
import type { Plan } from './sweep-options.ts';

const FORMAT = 1;

/** What one call of a trial came to. Its file is written once, whole, and is all the state that a sweep has. */
export interface CallRecord {
  /** Numbers that JSON cannot hold are text. */
  metrics?: Record<string, number | string>;
  /** From the trial's folder, so that a sweep can be moved. */
  checkpoint?: string;
  /** Whether it read its signal, and so would hear that it is pruned. */
  listens?: boolean;
  error?: string;
}

export const trialFolder = (dir: string, id: number): string => resolve(dir, `trial-${id}`);

export const resultFile = (trialDir: string, epochs: number): string => join(trialDir, `result-${epochs}.json`);

export function readJson<Value>(file: string): Value | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Value;
  } catch (cause) {
    throw new Error(`${file} cannot be read (${(cause as Error).message}). Delete it to have it made again.`, {
      cause,
    });
  }
}

export const writeText = (file: string, text: string): Promise<void> => writeAtomically(file, [Buffer.from(text)]);

export function writeJson(file: string, value: unknown): Promise<void> {
  return writeText(file, `${JSON.stringify(value, null, 2)}\n`);
}

/** Runs `body` while no other process of the sweep writes the files that they share. */
export async function exclusively<Result>(dir: string, body: () => Promise<Result>): Promise<Result> {
  mkdirSync(dir, { recursive: true });
  let lock;
  while (!(lock = tryLockFile(join(dir, '.lock')))) await setTimeout(20);
  try {
    return await body();
  } finally {
    lock.release();
  }
}

/** Makes the folder this sweep's, or refuses it as another's. Gives the trials to run there. */
export async function adoptFolder(dir: string, plan: Plan): Promise<Plan['trials']> {
  const file = join(dir, 'sweep.json');
  const saved = readJson<Plan>(file);
  const trials = withSavedRepeats(plan.trials, saved?.trials ?? []);
  const now = JSON.parse(JSON.stringify({ format: FORMAT, ...plan, trials })) as Plan;
  if (saved) {
    // With one round, more trials change nothing about the earlier ones.
    const comparable = plan.rounds.length === 1 ? { ...now, trials: now.trials.slice(0, saved.trials?.length) } : now;
    // A misspelt monitor gives no record, and can be corrected.
    const hasRecord = plan.trials.some((_, id) => existsSync(resultFile(trialFolder(dir, id), plan.rounds[0]!)));
    const before = hasRecord ? saved : { ...saved, monitor: now.monitor, mode: now.mode };
    const difference = firstDifference(before, comparable, []);
    if (difference) throw new Error(`${dir} holds another sweep: ${difference}. Use its options, or another folder.`);
  }
  await writeJson(file, now);
  return trials;
}

/** A stored sweep may have drawn a setting twice. Its trials keep their ids, and further ones are new settings. */
function withSavedRepeats(drawn: Plan['trials'], saved: Plan['trials']): Plan['trials'] {
  const settingsOf = (trials: Plan['trials']): string[] => trials.map((params) => JSON.stringify(params));
  const distinct = [...new Set(settingsOf(saved))];
  if (distinct.length === saved.length || !isDeepStrictEqual(distinct, settingsOf(drawn.slice(0, distinct.length))))
    return drawn;
  return [...saved, ...drawn.slice(distinct.length)].slice(0, Math.max(saved.length, drawn.length));
}

function firstDifference(before: unknown, now: unknown, path: string[]): string | undefined {
  if (isDeepStrictEqual(before, now)) return undefined;
  const [a, b] = [before, now] as Record<string, unknown>[];
  if (Object(a) !== a || Object(b) !== b || path[0] === 'rounds') {
    return `${path.join('.')} was ${JSON.stringify(a) ?? 'not given'} and is ${JSON.stringify(b) ?? 'not given'}`;
  }
  if (path.join() === 'trials' && a!.length !== b!.length) return `it has ${a!.length} trials, not ${b!.length}`;
  const key = Object.keys({ ...a, ...b }).find((name) => !isDeepStrictEqual(a![name], b![name]));
  return key === undefined ? `${path.join('.')} differs` : firstDifference(a![key], b![key], [...path, key]);
}
