import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { checkOptionsObject } from '@x/options';
import { checkInteger } from '@x/options/values';
import { checkPlain } from './check.ts';
import { listTrials } from './list-trials.ts';
import type { ParamValue, SearchSpace } from './space.ts';

/** All trials train to `minEpochs`. The best of every `factor` train `factor` times as long, and so on. */
export interface HalvingOptions {
  /** Default: 1. */
  minEpochs?: number;
  /** Default: 3. */
  factor?: number;
}

/** What `sweep` searches, by which metric, and how it runs the trials. */
export interface SweepOptions<Space extends SearchSpace = SearchSpace> {
  /** The sweep's folder. A sweep that is there already is resumed, or joined if it is running. */
  dir: string;
  /** The module whose default export runs one trial: a path or a file URL. It must not be the one that calls `sweep`. */
  trial: string | URL;
  space: Space;
  /** How many points to draw at random. Default: every combination of the space's lists. */
  trials?: number;
  /** Decides the draws. Default: 0. */
  seed?: number;
  /** The metric to rank trials by, such as `val/accuracy`. */
  monitor: string;
  /** Whether it should be low or high. Needed unless its name contains "loss". */
  mode?: 'min' | 'max';
  /** How long a trial trains unless it is pruned. */
  maxEpochs: number;
  /** Ends poor trials early. Default: none. */
  halving?: HalvingOptions;
  /** Plain data that every trial is given. */
  shared?: unknown;
  /** How many trials this process runs at once. Default: 1. */
  parallel?: number;
  /** A command to start each trial under, such as `['mpiexec', '-n', '2']`. */
  launcher?: readonly string[];
  /** Takes a line as each trial ends a round. Default: `console.error`. */
  log?: (line: string) => void;
}

/** All that decides a sweep's table. */
export interface Plan {
  monitor: string;
  mode: 'min' | 'max';
  /** The epoch that each round ends at. */
  rounds: number[];
  /** One in this many goes on to the next round. */
  factor: number;
  shared: unknown;
  trials: Record<string, ParamValue>[];
}

const NAMES = 'dir trial space trials seed monitor mode maxEpochs halving shared parallel launcher log'.split(' ');

export function planSweep(options: SweepOptions): Plan {
  checkOptionsObject('sweep', options, NAMES);
  const { dir, trials, seed = 0, monitor, maxEpochs, halving, shared = null, parallel = 1, launcher = [] } = options;
  if (typeof dir !== 'string' || dir === '') throw new TypeError(`dir must be a path, not ${inspect(dir)}.`);
  if (typeof monitor !== 'string') throw new TypeError("sweep needs a monitor, such as 'val/loss'.");
  const mode = options.mode ?? (/loss/i.test(monitor) ? 'min' : undefined);
  if (mode !== 'min' && mode !== 'max')
    throw new TypeError(`Say which way "${monitor}" improves: mode 'min' or 'max'.`);
  if (!Array.isArray(launcher)) throw new TypeError("launcher is a list of words, such as ['mpiexec', '-n', '2'].");
  if (typeof (options.log ?? console.error) !== 'function') throw new TypeError('log must be a function of a line.');
  if (halving !== undefined) checkOptionsObject('halving', halving, ['minEpochs', 'factor']);
  const { minEpochs = halving ? 1 : maxEpochs, factor = 3 } = halving ?? {};
  checkInteger('maxEpochs', maxEpochs, 1);
  checkInteger('halving.minEpochs', minEpochs, 1);
  checkInteger('halving.factor', factor, 2);
  if (minEpochs > maxEpochs) throw new RangeError(`halving.minEpochs is ${minEpochs}, past maxEpochs of ${maxEpochs}.`);
  checkInteger('trials', trials ?? 1, 1);
  checkInteger('parallel', parallel, 1);
  checkInteger('seed', seed);
  checkPlain('shared', shared);

  const rounds = [];
  for (let epochs = minEpochs; epochs < maxEpochs; epochs *= factor) rounds.push(epochs);
  rounds.push(maxEpochs);
  return { monitor, mode, rounds, factor, shared, trials: listTrials(options.space, trials, seed) };
}

export function moduleUrlOf({ trial }: SweepOptions): string {
  if (typeof trial !== 'string' && !(trial instanceof URL)) {
    throw new TypeError("trial must be the path of a module, such as './trial.js', as it runs in its own process.");
  }
  const file = String(trial).startsWith('file:') ? fileURLToPath(trial) : resolve(String(trial));
  if (!existsSync(file)) throw new Error(`There is no module ${file}. Check the option trial.`);
  return pathToFileURL(file).href;
}
