import { mkdirSync } from 'node:fs';
import { relative } from 'node:path';
import { logUniform, sweep, uniform, uniformInteger, type ParamValue, type SearchSpace } from '@x/train';
import { Option, type Command } from 'commander';
import { writeConfig } from './config.ts';
import { count, optionNamed, parseValue, type RunFlags } from './flags.ts';
import { chooseFolder } from './run-folder.ts';
import type { Task } from './task.ts';

export interface SweepFlags {
  sweep?: string[];
  trials?: number;
  halving?: number;
  parallel?: number;
  monitor?: string;
}

/** Flags that are the sweep's to set, or that change no result. */
const FIXED = 'epochs out resume config sweep trials halving parallel monitor checkpointEvery'.split(' ');

export function addSweepFlags(command: Command): void {
  const help = 'train once for each value, as in dropout=0,0.2; or draw from a range, as in lr=log:0.001..0.1';
  command
    .addOption(new Option('--sweep <flag=values...>', help))
    .option('--trials <int>', 'how many settings to draw; without --sweep, of --lr and --dropout', count)
    .option('--halving <factor>', 'after 1, factor, factor², ... epochs, keep only the best one in factor', count)
    .option('--parallel <int>', 'trials to run at once (default: 1)', count)
    .option('--monitor <name>', 'what ranks the trials (default: val/loss)');
}

export function isSweep({ sweep, trials, ...flags }: SweepFlags): boolean {
  if (sweep || trials) return true;
  const stray = (['halving', 'parallel', 'monitor'] as const).find((name) => flags[name] !== undefined);
  if (stray) throw new Error(`--${stray} is for a sweep. Add --sweep or --trials.`);
  return false;
}

/** Trains a task with many settings, each as a run of its own, and prints their table. */
export async function runSweep(task: Task, command: Command, all: RunFlags & SweepFlags): Promise<void> {
  const { sweep: words, trials, halving, parallel, monitor = 'val/loss', out: _out, resume: _resume, ...flags } = all;
  const space = words
    ? readSpace(command, words)
    : { lr: logUniform(flags.lr / 30, flags.lr * 3), dropout: uniform(0, 0.5) };
  // Once here, so that trials do not download side by side.
  await task.Data.fromArgs({ ...flags }).prepareData();
  const dir = chooseFolder(`${task.name}-sweep`, all);
  mkdirSync(dir, { recursive: true });

  const result = await sweep({
    dir,
    trial: import.meta.resolve('#trial'),
    space,
    trials,
    seed: flags.seed,
    monitor,
    mode: /loss|error|perplexity|mae|mse/i.test(monitor) ? 'min' : 'max',
    maxEpochs: flags.epochs,
    halving: halving === undefined ? undefined : { factor: halving },
    // The number of threads decides a run's bits, so it does not follow --parallel or the host.
    shared: { task: task.name, flags: { ...flags, threads: flags.threads ?? 1 } },
    parallel,
  });
  await writeConfig(dir, task.name, all);
  console.table(
    result.trials.map(({ status, epochs, params, metrics }) => ({
      status,
      epochs,
      ...params,
      [monitor]: metrics[monitor],
    })),
  );
  console.log(`The best run is in ${relative('', result.best.dir)}. The table and report.html are in ${dir}.`);
}

function readSpace(command: Command, words: readonly string[]): SearchSpace {
  const space: Record<string, SearchSpace[string]> = {};
  for (const word of words) {
    const [, flag, values] = /^(?:--)?([^=]+)=(.+)$/s.exec(word) ?? [];
    if (!flag || !values) throw new Error(`--sweep takes a flag and its values, as in lr=0.1,0.01, not "${word}".`);
    const option = optionNamed(command, flag, '--sweep');
    const name = option.attributeName();
    if (FIXED.includes(name) || name in space)
      throw new Error(`--sweep cannot vary ${flag}${name in space ? ' twice' : ''}.`);
    const read = (text: string): ParamValue => parseValue(option, text.trim(), '--sweep') as ParamValue;
    const [, isLog, ...bounds] = /^(log:)?([-\d.e]+?)\.\.([-\d.e]+)$/i.exec(values) ?? [];
    const isWhole = option.flags.includes('<int>');
    if (isLog && isWhole) throw new Error(`--sweep cannot draw ${flag} by its logarithm. List its values.`);
    const range = isLog ? logUniform : isWhole ? uniformInteger : uniform;
    space[name] = bounds.length > 0 ? range(...(bounds.map(read) as [number, number])) : values.split(',').map(read);
  }
  return space;
}
