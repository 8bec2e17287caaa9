import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Command } from 'commander';
import { parse } from 'yaml';
import { optionNamed, parseValue } from './flags.ts';
import { writeJson } from './run-folder.ts';

type Config = Record<string, unknown>;

/** The file that `--config` names among the words, read before them because it may name the task. */
export function readConfig(args: string[]): { file: string; values: Config } | undefined {
  const { config: file } = parseArgs({ args, strict: false, options: { config: { type: 'string' } } }).values;
  if (typeof file !== 'string') return undefined;
  let values;
  try {
    const bytes = readFileSync(file);
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    // Every value stays text, to be read as its flag would read it.
    values = parse(new TextDecoder(encoding, { fatal: true }).decode(bytes), { schema: 'failsafe' }) ?? {};
  } catch (cause) {
    throw new Error(`${file} cannot be read as JSON or YAML: ${(cause as Error).message.split(':\n')[0]}`, { cause });
  }
  if (values.constructor !== Object) throw new Error(`${file} must give flags by name, as in { "lr": 0.01 }.`);
  return { file, values };
}

/** Gives the command's flags the file's values, which the command line then overrides. */
export function applyConfig(command: Command, config: { file: string; values: Config }, args: string[]): void {
  const {
    file,
    values: { task = command.name(), ...values },
  } = config;
  if (task !== command.name()) throw new Error(`${file} is for the task ${task}, not ${command.name()}.`);
  for (const [name, value] of Object.entries(values)) {
    if (name === 'config') throw new Error(`${file} cannot name another file.`);
    const option = optionNamed(command, name, file);
    const items = option.variadic ? [value].flat() : [value];
    const parsed = items.map((item) => parseValue(option, item, file));
    // A list on the command line replaces the file's, where commander would add to it.
    if (option.variadic && args.some((word) => word.split('=')[0] === option.long)) continue;
    command.setOptionValueWithSource(option.attributeName(), option.variadic ? parsed : parsed[0], 'config');
  }
}

/** Writes the file that repeats a run, in a new folder. */
export async function writeConfig(out: string, task: string, flags: object): Promise<void> {
  const { out: _out, resume: _resume, ...repeated } = flags as Config;
  await writeJson(join(out, 'config.json'), { task, ...repeated });
}
