import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join, resolve } from 'node:path';
import {
  currentInstallation,
  findAddon,
  install,
  report,
  say,
  setupHome,
  type InstallOptions,
} from '@x/executor-tensorflow/internal';
import { Command, InvalidArgumentError, Option } from 'commander';
import { installCuda, reportXla } from './cuda.ts';
import { installOnnx, onnxProblem, reportOnnx } from './onnx.ts';

interface Flags extends InstallOptions {
  check?: boolean;
  cuda?: boolean;
  ifMissing?: boolean;
}

/** The `x-train-setup` command: installs the optional executors, and reports on them. */
async function main(args: readonly string[]): Promise<void> {
  const flags = parseFlags(args);
  const failure = join(setupHome(), 'incomplete');
  const isSettled = (currentInstallation() && findAddon()) || existsSync(failure);
  if (flags.ifMissing && isSettled && !(await onnxProblem())) return;

  // A signal calls exit(), because only then does the exit handler stop a running child process.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  if (flags.cuda) {
    // The installing machine may have no GPU, so a missing GPU is a failure only with --check.
    if (!flags.check && !(await attempt(installCuda))) process.exit(1);
    const { isReady, rows } = await reportXla();
    printRows(rows);
    process.exitCode = isReady || !flags.check ? 0 : 1;
    return;
  }
  let isInstalled = true;
  if (!flags.check) {
    await attempt(installOnnx);
    isInstalled = await attempt(() => install(flags));
    await attempt(() => (isInstalled ? rm(failure, { force: true }) : writeFile(failure, '')));
  }

  const [tensorflow, onnx] = [await report(), await reportOnnx()];
  printRows({ ...onnx.rows, ...tensorflow.rows });
  const needsTensorFlow = flags.check || flags.libtensorflow !== undefined;
  process.exitCode = (isInstalled && tensorflow.isReady) || (onnx.isReady && !needsTensorFlow) ? 0 : 1;
}

function printRows(rows: Record<string, string>): void {
  const width = Math.max(...Object.keys(rows).map((name) => name.length));
  for (const [name, value] of Object.entries(rows)) console.log(`${name.padEnd(width)}  ${value}`);
}

async function attempt(action: () => Promise<void>): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    say((error as Error).message);
    return false;
  }
}

function parseFlags(args: readonly string[]): Flags {
  const changes = ['libtensorflow', 'force'];
  return new Command('x-train-setup')
    .description(
      "Sets up the executors 'onnx' and 'tensorflow', which training on the CPU does not need. " +
        'It fetches onnxruntime-node, and sets up native TensorFlow where it can: from the folder ' +
        "you name, else conda-forge's if micromamba is on PATH, else by the stock installer. " +
        'Then it reports what is installed and what is missing.',
    )
    .addOption(
      new Option('--cuda', "set up the executor 'xla' instead, for NVIDIA GPUs: pip fetches its plug-in").conflicts([
        ...changes,
        'ifMissing',
      ]),
    )
    .option('--libtensorflow <dir>', "the folder that holds libtensorflow's lib and include", toFolder)
    .option('--force', 'choose and compile again, even if the present installation works')
    .addOption(
      new Option(
        '--check',
        'only report; the exit code is 1 unless TensorFlow, or with --cuda XLA, is ready',
      ).conflicts(changes),
    )
    .addOption(new Option('--if-missing', 'return at once, silently, if set-up has run').conflicts(changes))
    .showSuggestionAfterError(false)
    .parse(args, { from: 'user' })
    .opts<Flags>();
}

function toFolder(value: string): string {
  if (value === '') throw new InvalidArgumentError('It must name a folder.');
  return resolve(value);
}

void main(process.argv.slice(2));
