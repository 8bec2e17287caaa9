import { InvalidArgumentError, Option, type Command } from 'commander';

/** The flags that every task takes. */
export interface RunFlags {
  epochs: number;
  lr: number;
  dropout: number;
  accumulate: number;
  ema?: number;
  seed: number;
  device: 'auto' | 'gpu' | 'cpu' | 'js';
  executor?: 'auto' | 'cpu' | 'xla' | 'tensorflow' | 'onnx';
  precision?: 'float32' | 'bfloat16';
  threads?: number;
  compile: boolean;
  out?: string;
  resume: boolean;
  checkpointEvery?: number;
}

function numberThat(isValid: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (text.trim() !== '' && isValid(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

export const wholeNumber = numberThat(
  (value) => Number.isSafeInteger(value) && value >= 0,
  'a whole number of at least 0',
);
const integer = numberThat(Number.isSafeInteger, 'a whole number');
export const count = numberThat((value) => Number.isSafeInteger(value) && value >= 1, 'a whole number of at least 1');
export const positive = numberThat((value) => value > 0 && value < Infinity, 'a number above 0');
const fraction = numberThat((value) => value >= 0 && value < 1, 'at least 0 and below 1');

/** A pattern stays text, so that the run's settings can hold it. */
export function pattern(text: string): string {
  try {
    return new RegExp(text).source;
  } catch {
    throw new InvalidArgumentError('It must be a regular expression.');
  }
}

export function folder(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must name a folder.');
  return text;
}

export function deviceOption(): Option {
  const help = 'cpu and gpu run compiled, js is plain JavaScript';
  return new Option('--device <name>', help).choices(['auto', 'gpu', 'cpu', 'js']).default('auto');
}

export function executorOption(): Option {
  const help = 'what runs compiled steps (default: X_TRAIN_EXECUTOR, else auto)';
  return new Option('--executor <name>', help).choices(['auto', 'cpu', 'xla', 'tensorflow', 'onnx']);
}

export function addRunFlags(command: Command, defaults: Pick<RunFlags, 'epochs' | 'lr' | 'dropout'>): void {
  command
    .option('--config <file>', 'a JSON or YAML file of flags, such as the config.json of a run; flags given here win')
    .option('--epochs <int>', 'passes over the training data', count, defaults.epochs)
    .option('--lr <number>', 'the highest learning rate', positive, defaults.lr)
    .option('--dropout <number>', 'the share of units to drop', fraction, defaults.dropout)
    .option('--accumulate <int>', 'batches in one optimizer step', count, 1)
    .option('--ema <decay>', 'evaluate and save a moving average of the weights, such as 0.99', fraction)
    .option('--seed <int>', 'decides the split, the order, the first weights and dropout', integer, 0)
    .addOption(deviceOption())
    .addOption(executorOption())
    .addOption(
      new Option('--precision <type>', 'of matrix products (default: float32)').choices(['float32', 'bfloat16']),
    )
    .option('--threads <int>', "threads for one op (default: by this rank's share of the cores)", count)
    .option('--no-compile', 'run each step op by op')
    .option('--out <dir>', `the run's folder (default: a new one in runs/${command.name()})`, folder)
    .option('--resume', 'go on from the last checkpoint in --out, or start if there is none', false)
    .option('--checkpoint-every <iterations>', 'how often to save (default: after each epoch)', count);
}

/** The option that a file or a sweep names, as `batchSize`, `batch-size` or `batch_size`. */
export function optionNamed(command: Command, name: string, source: string): Option {
  const simplify = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const option = command.options.find((candidate) => simplify(candidate.attributeName()) === simplify(name));
  if (option) return option;
  const names = new Set(command.options.map((candidate) => candidate.attributeName()));
  throw new Error(`${source} names "${name}", which ${command.name()} does not have. It has ${[...names].join(', ')}.`);
}

/** Reads and checks a value as the command line would. */
export function parseValue(option: Option, text: unknown, source: string): unknown {
  try {
    if (typeof text !== 'string') throw new Error('It must be one value.');
    if (option.parseArg) return option.parseArg(text, undefined);
    if (option.required || option.optional) return text;
    if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
    throw new Error('It must be true or false.');
  } catch (cause) {
    const found = `${source} gives ${option.attributeName()} the value ${JSON.stringify(text)}.`;
    throw new Error(`${found} ${(cause as Error).message}`, { cause });
  }
}
