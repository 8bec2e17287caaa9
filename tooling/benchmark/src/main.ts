import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { findTool } from '../../test-tools/src/find-tool.ts';
import { peerCommand } from './peer.ts';
import { runners } from './runners.ts';
import { printSummary, type Result } from './summary.ts';
import { median, type Timing } from './timing.ts';
import { workloads } from './workloads.ts';

const PEER_WORKLOADS = [...Object.keys(workloads), 'loop'];
const measure = fileURLToPath(new URL('measure.ts', import.meta.url));

const flags = new Command('npm run bench --')
  .description('Times each workload, one runner after the other, on the CPU.')
  .addOption(new Option('--workload <names...>', 'only these').choices(Object.keys(runners)))
  .option('--peer', 'also time PyTorch under Ignite, installed from conda-forge with micromamba')
  .addOption(new Option('--rounds <count>', 'take turns this often, and report medians').choices(['1', '3', '5']))
  .option('--json', 'print one JSON object a line')
  .parse()
  .opts<{ workload?: string[]; peer?: boolean; rounds?: string; json?: boolean }>();

function commandsOf(workload: string): [runner: string, command: string[]][] {
  const commands: [string, string[]][] = [];
  for (const [runner, { ranks }] of Object.entries(runners[workload]!)) {
    const command = [process.execPath, measure, workload, runner];
    const mpiexec = ranks && findTool('mpiexec');
    if (ranks && !mpiexec) console.error(`Leaving out ${runner}: MPICH's mpiexec is not on PATH.`);
    else commands.push([runner, mpiexec ? [mpiexec, '-n', String(ranks), ...command] : command]);
  }
  if (flags.peer && PEER_WORKLOADS.includes(workload)) commands.push(['ignite', peerCommand(workload)]);
  return commands;
}

function run([program, ...args]: string[]): Timing {
  const { status, stdout, stderr, error } = spawnSync(program!, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${error?.message ?? stderr}`);
  return JSON.parse(stdout.trim().split('\n').at(-1)!) as Timing;
}

const chosen = flags.workload ?? Object.keys(runners);
const results: Result[] = [];
for (const workload of chosen) {
  if (!flags.json) console.error(`Timing ${workload}`);
  const commands = commandsOf(workload);
  const rounds = Array.from({ length: Number(flags.rounds ?? 1) }, () => commands.map(([, command]) => run(command)));
  commands.forEach(([runner], index) => {
    const timings = rounds.map((round) => round[index]!);
    const middle = (key: keyof Timing): number => Number(median(timings.map((timing) => timing[key]!)).toPrecision(4));
    const firstStep = timings[0]!.firstStepMs && { firstStepMs: middle('firstStepMs') };
    results.push({ workload, runner, msPerStep: middle('msPerStep'), ...firstStep });
    if (flags.json) console.log(JSON.stringify(results.at(-1)));
  });
}
if (!flags.json)
  printSummary(
    results,
    chosen.filter((name) => PEER_WORKLOADS.includes(name)),
  );
