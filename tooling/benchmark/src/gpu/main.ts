// The program inside the pack that pack.ts makes.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { useRuntime } from '@x/train';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Published } from '../published.ts';
import { timePublished } from '../runners/published.ts';
import type { Timing } from '../timing.ts';
import { checkResume, runSuite } from './checks.ts';
import { gpuWorkloads, tiny } from './workloads.ts';

const PRECISIONS = ['float32', 'bfloat16'] as const;
type Precision = (typeof PRECISIONS)[number];

const flags = new Command('./run')
  .description("Runs the executors' test suite and a resume on XLA, and then times each model beside PyTorch.")
  .addOption(new Option('--workload <names...>', 'only these').choices(Object.keys(gpuWorkloads)))
  .addOption(new Option('--precision <names...>', 'only these').choices(PRECISIONS))
  .option('--no-checks', 'leave out the test suite and the resume')
  .option('--no-compile', 'leave out torch.compile')
  .option('--batch-scale <factor>', 'for a card that has not 80 GB', toFactor, 1)
  .option('--tiny', 'use tiny models, to try the pack where there is no GPU')
  .option('--python <path>', 'a Python that has PyTorch, transformers and PEFT', 'python3')
  .addOption(new Option('--job <words...>').hideHelp())
  .parse()
  .opts<{
    workload?: string[];
    precision?: Precision[];
    checks: boolean;
    compile: boolean;
    batchScale: number;
    tiny?: boolean;
    python: string;
    job?: [string, ...string[]];
  }>();

function toFactor(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a positive number.');
  return Number(text);
}

const jobs: Record<string, (...args: string[]) => Promise<unknown>> = {
  device: () => useRuntime({ device: 'gpu', executor: 'xla' }).then(({ version }) => version),
  suite: runSuite,
  resume: checkResume,
  time: (workload, folder, precision) =>
    timePublished(JSON.parse(workload) as Published, folder, {
      device: 'gpu',
      executor: 'xla',
      precision: precision as Precision,
    }),
};

/** Each job has a process of its own, which gives back the card's memory, and whose failure ends no other. */
function run<Result>(program: string, script: string, ...args: string[]): Result | undefined {
  const file = fileURLToPath(new URL(script, import.meta.url));
  const { status, stdout, stderr, error } = spawnSync(program, [file, ...args], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status === 0) return JSON.parse(stdout.trim().split('\n').at(-1) || 'null') as Result;
  console.error(`${script} ${args.join(' ')} failed:\n${error?.message ?? stderr.slice(-8000)}`);
  process.exitCode = 1;
  return undefined;
}

const runJob = <Result>(...words: string[]): Result | undefined => run(process.execPath, 'main.mjs', '--job', ...words);

/** Prints a line for each precision, and gives our speed as a multiple of eager PyTorch's. */
function compare(name: string, folder: string, precisions: readonly Precision[]): number[] {
  const model = gpuWorkloads[name]!;
  const batchSize = Math.ceil(model.batchSize * flags.batchScale);
  const workload = JSON.stringify(flags.tiny ? tiny(model) : { ...model, batchSize });
  run(flags.python, 'published_time.py', workload, folder, '--write');
  return precisions.map((precision) => {
    const peer = (mode: string): Timing | undefined =>
      run(flags.python, 'gpu_step_time.py', workload, folder, precision, mode);
    const [ours, eager] = [runJob<Timing>('time', workload, folder, precision), peer('eager')];
    const timesEager = ours && eager ? eager.msPerStep / ours.msPerStep : NaN;
    const compiled = flags.compile ? peer('compiled') : undefined;
    console.log(JSON.stringify({ workload: name, precision, ours, eager, compiled, timesEager }));
    return timesEager;
  });
}

function runAll(): void {
  const device = runJob<string>('device');
  if (!device) return;
  console.log(device);
  if (flags.checks) for (const check of ['suite', 'resume']) console.log(runJob(check) ?? `The ${check} failed.`);
  const [scratch, precisions] = [mkdtempSync(join(tmpdir(), 'x-train-gpu-')), flags.precision ?? PRECISIONS];
  try {
    const ratios = (flags.workload ?? Object.keys(gpuWorkloads)).map((name) =>
      compare(name, join(scratch, name), precisions),
    );
    precisions.forEach((precision, at) => {
      const mean = ratios.reduce((product, row) => product * row[at]!, 1) ** (1 / ratios.length);
      console.log(JSON.stringify({ precision, meanTimesEager: mean }));
    });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

if (flags.job) {
  const [name, ...args] = flags.job;
  await jobs[name]!(...args).then(
    (result) => console.log(JSON.stringify(result)),
    (error: Error) => (console.error(error.message), (process.exitCode = 1)),
  );
} else runAll();
