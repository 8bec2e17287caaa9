import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../check.ts';
import { refuseNearFlags, refuseRespeltKeys } from './near-flags.ts';
import { flagOf, unmetExpectation, type OptionSchema, type OptionSpec } from './option-schema.ts';

/** Command-line words, a commander Command, or values that a parser has already produced. */
export type Args = readonly string[] | Command | Readonly<Record<string, unknown>>;

/** Text that is no value of the type comes back as it is, so that the error can quote it. */
function fromText(spec: OptionSpec, text: string): unknown {
  if (spec.type === 'string') return text;
  if (spec.type !== 'boolean') return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
  if (/^(true|t|yes|y|on|1)$/i.test(text)) return true;
  return /^(false|f|no|n|off|0)$/i.test(text) ? false : text;
}

function optionFor(name: string, spec: OptionSpec): Option {
  const placeholder = spec.type === 'boolean' ? '[boolean]' : `<${spec.type}>`;
  const help = [spec.help, spec.required && '(required)'].filter(Boolean).join(' ');
  const option = new Option(`${flagOf(name)} ${placeholder}`, help).default(spec.default);
  // Commander would take an option named noCache for the negation of one named cache.
  option.negate = false;
  if (spec.type !== 'boolean' && spec.choices) option.choices(spec.choices.map(String));
  return option.argParser((text) => {
    const value = fromText(spec, text);
    const expected = unmetExpectation(spec, value);
    if (expected) throw new InvalidArgumentError(`It must be ${expected}.`);
    return value;
  });
}

/** The key under which commander stores an option: `dataURL` comes back as `dataUrl`. */
function attributeOf(name: string): string {
  return flagOf(name)
    .slice(2)
    .replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

function lineage(command: Command): Command[] {
  return command.parent ? [command, ...lineage(command.parent)] : [command];
}

export function withFlags(schema: OptionSchema, command = new Command()): Command {
  const present = lineage(command).flatMap(({ options }) => options);
  const isTaken = (flag: string): boolean => present.some(({ long }) => long === flag);
  for (const [name, spec] of Object.entries(schema)) {
    const flag = flagOf(name);
    if (isTaken(flag) || present.some((option) => option.attributeName() === attributeOf(name))) continue;
    command.addOption(optionFor(name, spec));
    if (spec.type !== 'boolean') continue;
    const negation = new Option(`--no-${flag.slice(2)}`, `the same as ${flag} false`);
    command.addOption(negation.hideHelp(spec.default !== true));
  }
  return command;
}

function parseKnownFlags(schema: OptionSchema, argv: readonly string[], parent?: Command): Record<string, unknown> {
  const parser = new Command().exitOverride().configureOutput({ outputError: () => {} });
  parent?.options.forEach((option) => parser.addOption(option));
  withFlags(schema, parser);
  let unknown: string[];
  try {
    ({ unknown } = parser.parseOptions([...argv]));
  } catch (cause) {
    const message = messageOf(cause).replace(/^error: option/, 'Option');
    throw new TypeError(message.replace(/\s+/g, ' '), { cause });
  }
  refuseNearFlags(schema, unknown);
  return parser.opts();
}

function parsedValues(schema: OptionSchema, args: Args): Readonly<Record<string, unknown>> {
  if (Array.isArray(args)) return parseKnownFlags(schema, args);
  // Not instanceof: the caller's commander may be another copy.
  if (typeof (args as Command).optsWithGlobals !== 'function') {
    refuseRespeltKeys(schema, args as Record<string, unknown>, attributeOf);
    return args as Record<string, unknown>;
  }
  const command = args as Command;
  const hasParsed = lineage(command).some((level) => (level as { rawArgs?: string[] }).rawArgs?.length);
  if (!hasParsed) return parseKnownFlags(schema, process.argv.slice(2), command);
  refuseNearFlags(schema, command.args);
  return command.optsWithGlobals();
}

/** The values that `args` holds for the schema's options. All else in it is ignored, unless it is one of them misspelt. */
export function readArgs(schema: OptionSchema, args: Args = process.argv.slice(2)): Record<string, unknown> {
  const values = parsedValues(schema, args);
  const found: Record<string, unknown> = {};
  for (const [name, spec] of Object.entries(schema)) {
    const value = values[name] ?? values[attributeOf(name)];
    if (value !== undefined) found[name] = typeof value === 'string' ? fromText(spec, value) : value;
  }
  return found;
}
