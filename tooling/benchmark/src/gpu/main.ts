// The program inside the pack that pack.ts makes.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { findGpu, startOnnx } from '../../../../packages/executor-onnx/src/index.ts';
import { executorTests } from '../../../../packages/graph/src/suite/index.ts';
import { timeTrainer } from '../runners/trainer.ts';
import type { Timing } from '../timing.ts';
import { scaled } from '../workloads.ts';
import { gpuWorkloads } from './workloads.ts';

const program = new Command('./run')
  .description("Runs the executors' test suite on WebGPU, and then times each model beside PyTorch.")
  .addOption(new Option('--workload <names...>', 'only these').choices(Object.keys(gpuWorkloads)))
  .option('--no-suite', 'leave out the test suite')
  .option('--tiny', 'use tiny models, to try the pack where there is no GPU')
  .option('--python <path>', 'a Python that has PyTorch', 'python3')
  .option('--torch-device <name>', "PyTorch's device", 'cuda')
  .addOption(new Option('--measure <name>').hideHelp());
const flags = program.parse().opts<{
  workload?: string[];
  suite: boolean;
  tiny?: boolean;
  python: string;
  torchDevice: string;
  measure?: string;
}>();

function sizesOf(name: string): (typeof gpuWorkloads)[string] {
  const workload = gpuWorkloads[name]!;
  return flags.tiny ? { ...scaled(workload, { batch: 1 / 64, width: 1 / 16, length: 1 / 16 }), steps: 2 } : workload;
}

async function runSuite(): Promise<void> {
  const { oracle } = await import('../../../../packages/tfjs-backend/test/compile/oracle.ts');
  const executor = await startOnnx({ provider: 'webgpu', threads: 1 });
  const failures: string[] = [];
  for (const { name, run } of executorTests)
    await run(executor, oracle).catch((error: Error) => failures.push(`${name}: ${error.message}`));
  console.log(
    [...failures, `${executorTests.length - failures.length} of ${executorTests.length} tests pass.`].join('\n'),
  );
  if (failures.length > 0) process.exitCode = 1;
}

/** Each has a process of its own, so that one that runs out of memory does not end the others. */
function measure(file: string, ...args: string[]): Timing | undefined {
  const { status, stdout, stderr, error } = spawnSync(file, args, { encoding: 'utf8' });
  if (status === 0) return JSON.parse(stdout.trim().split('\n').at(-1)!) as Timing;
  console.error(`${args.slice(0, 3).join(' ')} failed:\n${error?.message ?? stderr.slice(-2000)}`);
  process.exitCode = 1;
  return undefined;
}

if (flags.measure) {
  process.env.X_TRAIN_ONNX = 'gpu-only';
  console.log(
    JSON.stringify(await timeTrainer(sizesOf(flags.measure), undefined, { device: 'gpu', executor: 'onnx' })),
  );
} else {
  const gpu = await findGpu();
  if (!gpu) program.error("Vulkan finds no adapter. The GPU's driver must include its Vulkan part.");
  console.log(
    `Adapter: ${gpu!.name}${gpu!.isSoftware ? ', which is software, so the times say nothing of a GPU' : ''}`,
  );
  if (flags.suite) await runSuite();
  const peer = fileURLToPath(new URL('gpu_step_time.py', import.meta.url));
  for (const workload of flags.workload ?? Object.keys(gpuWorkloads)) {
    const ours = measure(
      process.execPath,
      fileURLToPath(import.meta.url),
      '--measure',
      workload,
      ...(flags.tiny ? ['--tiny'] : []),
    );
    const pytorch = measure(flags.python, peer, workload, JSON.stringify(sizesOf(workload)), flags.torchDevice);
    console.log(
      JSON.stringify({ workload, ours, pytorch, timesPyTorch: ours && pytorch && ours.msPerStep / pytorch.msPerStep }),
    );
  }
}
