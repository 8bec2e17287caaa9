import { constants } from 'node:os';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { currentInstallation, findAddon } from './addon-package.ts';
import { install, type InstallOptions } from './install.ts';
import { report } from './report.ts';
import { say } from './say.ts';

interface Flags extends InstallOptions {
  check?: boolean;
  ifMissing?: boolean;
}

/** The `x-train-setup` command: makes native TensorFlow work, prints a report and sets the exit code. */
async function main(args: readonly string[]): Promise<void> {
  const flags = parseFlags(args);
  if (flags.ifMissing && currentInstallation() && findAddon()) return;

  // Leaving through exit() ends the program that is running and releases the lock.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  try {
    if (!flags.check) await install(flags);
    const { isReady, text } = await report();
    console.log(text);
    process.exitCode = isReady ? 0 : 1;
  } catch (error) {
    say((error as Error).message);
    process.exitCode = 1;
  }
}

function parseFlags(args: readonly string[]): Flags {
  const changes = ['libtensorflow', 'force'];
  return new Command('x-train-setup')
    .description(
      "Sets up native TensorFlow: from the folder you name, else conda-forge's if micromamba is on PATH, " +
        'else by the stock installer. Then reports what is installed and what is missing.',
    )
    .option('--libtensorflow <dir>', "the folder that holds libtensorflow's lib and include", toFolder)
    .option('--force', 'choose and compile again, even if the present installation works')
    .addOption(new Option('--check', 'only report; the exit code is 1 if it is not ready').conflicts(changes))
    .addOption(new Option('--if-missing', 'return at once, silently, if there is an installation').conflicts(changes))
    .showSuggestionAfterError(false)
    .parse(args, { from: 'user' })
    .opts<Flags>();
}

function toFolder(value: string): string {
  if (value === '') throw new InvalidArgumentError('It must name a folder.');
  return resolve(value);
}

void main(process.argv.slice(2));
