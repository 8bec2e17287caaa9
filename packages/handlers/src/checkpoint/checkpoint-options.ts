import type { EventSelector } from '@x/events';
import { resolveMode, type Mode } from '../monitor.ts';
import { checkStatefuls, type Stateful } from '../stateful.ts';
import { checkInteger, checkOptions, checkPositive, describeType } from '../values.ts';
import type { Environment } from './checkpoint-file.ts';

export interface CheckpointOptions {
  /** The folder for the files. It belongs to one run, and only rank zero needs to see it. */
  dir: string;
  /** What to save, by name. `attach` adds the engine as `engine`, unless it is here already. */
  state: Readonly<Record<string, Stateful>>;
  /** Save every this many iterations. */
  everyIterations?: number;
  /** Save every this many epochs. The default is 1 if no other interval is given. */
  everyEpochs?: number;
  /** Save when this much wall time has passed since the last save. */
  everySeconds?: number;
  /** How many of the newest files to keep, 2 by default. With 0 only the best are written; `Infinity` keeps all. */
  keepLast?: number;
  /** The name in `engine.state.metrics` to rank files by. */
  monitor?: string;
  /** Whether the monitored value should fall or rise. Needed unless its name contains "loss". */
  mode?: Mode;
  /** How many of the best files to keep, 1 by default. Needs `monitor`. */
  keepBest?: number;
  /** When to read the monitored value, EPOCH_COMPLETED by default. The save follows as that iteration or epoch ends. */
  scoreEvent?: EventSelector;
  /** Facts that decide the bits, such as thread count and library versions. A difference warns on resume. */
  environment?: Environment;
  /** Write states of over 32 MB while the run goes on. Run inside `whileLocked`, so that an error waits for the file. */
  background?: boolean;
}

export interface CheckpointSettings extends CheckpointOptions {
  keepLast: number;
  keepBest: number;
  mode: Mode;
  environment: Environment;
}

export function resolveOptions(options: CheckpointOptions): CheckpointSettings {
  const intervals = 'everyIterations everyEpochs everySeconds';
  checkOptions(
    'Checkpoint',
    options,
    `dir state ${intervals} keepLast monitor mode keepBest scoreEvent environment background`,
  );
  const { dir, monitor, everyIterations, everyEpochs, everySeconds, keepLast = 2, environment = {} } = options;
  if (typeof dir !== 'string' || dir === '') throw new TypeError(`dir must be a path, but is ${describeType(dir)}.`);
  checkStatefuls('state', options.state);
  checkInteger('everyIterations', everyIterations, 1);
  checkInteger('everyEpochs', everyEpochs, 1);
  if (everySeconds !== undefined) checkPositive('everySeconds', everySeconds);
  if (keepLast !== Infinity) checkInteger('keepLast', keepLast, 0);
  if (options.keepBest !== Infinity) checkInteger('keepBest', options.keepBest, 0);
  for (const [name, value] of Object.entries(environment)) {
    if (['string', 'number', 'boolean', 'undefined'].includes(typeof value)) continue;
    throw new TypeError(`environment.${name} must be a string, a number or a boolean, but is ${describeType(value)}.`);
  }

  const keepBest = options.keepBest ?? (monitor === undefined ? 0 : 1);
  const hasInterval = (everyIterations ?? everyEpochs ?? everySeconds) !== undefined;
  if (monitor === undefined && keepBest > 0) throw new TypeError('keepBest needs a monitor to rank the files by.');
  if (keepLast === 0 && keepBest === 0) throw new RangeError('Nothing would be kept: raise keepLast or set a monitor.');
  if (keepLast === 0 && hasInterval) throw new RangeError('Saving at an interval needs a keepLast of at least 1.');
  return {
    ...options,
    everyEpochs: hasInterval || keepLast === 0 ? everyEpochs : 1,
    keepLast,
    keepBest,
    mode: monitor === undefined ? 'min' : resolveMode(monitor, options.mode),
    environment,
  };
}
