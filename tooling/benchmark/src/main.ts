import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { findTool } from '../../test-tools/src/find-tool.ts';
import { CHAT_PEERS, chatWorkload } from './chats.ts';
import { modelFolder, pythonCommand } from './peer.ts';
import { published, qwen, scaledModel, type Published } from './published.ts';
import { runners } from './runners.ts';
import { meansOf, printSummary, type Result } from './summary.ts';
import { median, type Timing } from './timing.ts';
import { scaled, workloads, type Scale, type Workload } from './workloads.ts';

interface Flags extends Scale {
  workload?: string[];
  runner?: string[];
  peer?: boolean;
  torchCompile: boolean;
  python?: string;
  executor?: string;
  rounds?: string;
  json?: boolean;
}

const GROUPS: Record<string, string[] | undefined> = {
  models: Object.keys(workloads),
  published: Object.keys(published),
};
const FROM_FOLDERS: Record<string, Published | undefined> = { ...published, qwen };
const PEERS = ['ignite', 'ignite-compiled'];
const RUNNERS = [
  ...new Set([
    ...[...Object.values(runners), ...Object.values(CHAT_PEERS)].flatMap((ways) => Object.keys(ways ?? {})),
    ...PEERS,
  ]),
];
const measure = fileURLToPath(new URL('measure.ts', import.meta.url));

function factor(text: string): number {
  if (Number(text) > 0 && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('It must be above 0 and at most 100.');
}

const program = new Command('npm run bench --')
  .description('Times each workload, one runner after the other, on the CPU.')
  .addOption(
    new Option('--workload <names...>', 'only these').choices([...Object.keys(runners), ...Object.keys(GROUPS)]),
  )
  .addOption(new Option('--runner <names...>', 'only in these ways').choices(RUNNERS))
  .option('--peer', 'also time PyTorch under Ignite, installed from conda-forge with micromamba')
  .option('--no-torch-compile', 'leave out torch.compile')
  .option('--python <path>', 'a Python that has PyTorch, Ignite, transformers and PEFT already')
  .addOption(
    new Option('--executor <name>', 'what runs our graphs')
      .choices(['auto', 'cpu', 'xla', 'tensorflow', 'onnx'])
      .env('X_TRAIN_EXECUTOR'),
  )
  .option('--batch <factor>', 'multiply the batch size', factor, 1)
  .option('--width <factor>', "multiply the layers' width", factor, 1)
  .option('--length <factor>', "multiply the sequences' length", factor, 1)
  .addOption(new Option('--rounds <count>', 'take turns this often, and report medians').choices(['1', '3', '5']))
  .option('--json', 'print one JSON object a line');
const flags = program.parse().opts<Flags>();
if (flags.python) process.env.X_TRAIN_BENCH_PYTHON = flags.python;
if (flags.executor) process.env.X_TRAIN_EXECUTOR = flags.executor;

function commandsOf(workload: string): [runner: string, command: string[]][] {
  const commands: [string, string[]][] = [];
  const factors = [flags.batch, flags.width, flags.length].map(String);
  for (const [runner, { ranks, isOnRequest }] of Object.entries(runners[workload]!)) {
    if (flags.runner ? !flags.runner.includes(runner) : isOnRequest) continue;
    const command = [process.execPath, ...process.execArgv, measure, workload, runner, ...factors];
    const mpiexec = ranks && findTool('mpiexec');
    if (ranks && !mpiexec) console.error(`Leaving out ${runner}: MPICH's mpiexec is not on PATH.`);
    else commands.push([runner, mpiexec ? [mpiexec, '-n', String(ranks), ...command] : command]);
  }
  for (const [runner, options] of Object.entries(CHAT_PEERS[workload] ?? {})) {
    if (flags.peer || flags.runner?.includes(runner))
      commands.push([
        runner,
        pythonCommand('chat_time.py', workload, JSON.stringify({ ...chatWorkload(flags), ...options })),
      ]);
  }
  const [small, real] = [(workloads as Record<string, Workload>)[workload], FROM_FOLDERS[workload]];
  for (const runner of (small ?? real) ? PEERS : workload === 'loop' ? ['ignite'] : []) {
    const isCompiled = runner === 'ignite-compiled';
    if (!flags.runner?.includes(runner) && !(flags.peer && (flags.torchCompile || !isCompiled))) continue;
    const model = real && scaledModel(real, flags);
    const command = model
      ? pythonCommand('published_time.py', JSON.stringify(model), modelFolder(model))
      : pythonCommand('step_time.py', workload, JSON.stringify(small ? scaled(small, flags) : {}));
    commands.push([runner, [...command, ...(isCompiled ? ['--compile'] : [])]]);
  }
  return commands;
}

/** A runner that fails is reported, and the others go on. */
function run([file, ...args]: string[]): Timing[] {
  const { status, stdout, stderr, error } = spawnSync(file!, args, { encoding: 'utf8' });
  if (status === 0) return [JSON.parse(stdout.trim().split('\n').at(-1)!) as Timing];
  console.error(`${args.join(' ')} failed:\n${error?.message ?? stderr}`);
  process.exitCode = 1;
  return [];
}

function medians(timings: Timing[]): Timing {
  const middle = (key: keyof Timing): number => median(timings.map((timing) => timing[key]!));
  const keys = Object.keys(timings[0]!) as (keyof Timing)[];
  const entries = keys.map((key) => [key, key === 'parameters' ? middle(key) : Number(middle(key).toPrecision(4))]);
  return Object.fromEntries(entries) as Timing;
}

// Only transformers can write the published models' folders, and Qwen takes minutes.
const usual = Object.keys(runners).filter(
  (name) => name !== 'qwen' && (flags.peer || !(name in published || name in CHAT_PEERS || name === 'peak')),
);
const chosen = (flags.workload ?? usual).flatMap((name) => GROUPS[name] ?? name);
const plan = chosen.map((workload) => [workload, commandsOf(workload)] as const).filter(([, { length }]) => length > 0);
if (plan.length === 0) program.error('None of these workloads has one of these runners.');
const results: Result[] = [];
for (const [workload, commands] of plan) {
  if (!flags.json) console.error(`Timing ${workload}`);
  const rounds = Array.from({ length: Number(flags.rounds ?? 1) }, () => commands.map(([, command]) => run(command)));
  commands.forEach(([runner], index) => {
    const timings = rounds.flatMap((round) => round[index]!);
    if (timings.length === 0) return;
    results.push({ workload, runner, ...medians(timings) });
    if (flags.json) console.log(JSON.stringify(results.at(-1)));
  });
}
if (!flags.json) printSummary(results);
else for (const mean of meansOf(results)) console.log(JSON.stringify(mean));
