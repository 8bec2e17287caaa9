import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { useRuntime } from '@x/train';
import type { Timing } from '../timing.ts';

const run = promisify(execFile);
const source = fileURLToPath(new URL('../../peak.c', import.meta.url));
const program = fileURLToPath(new URL('../../../../.cache/peak', import.meta.url));

/** The time of one GFLOP of multiply-adds, with every thread that we train on at work. */
export async function timePeak(): Promise<Timing> {
  const { threads, kernels } = await useRuntime({ device: 'cpu' });
  const target = kernels === 'avx2' ? ['-mavx2', '-mfma'] : [process.arch === 'x64' ? '-march=native' : '-mcpu=native'];
  await run('cc', ['-O2', '-ffp-contract=fast', ...target, source, '-o', program]);
  const results = await Promise.all(Array.from({ length: threads }, () => run(program)));
  return { msPerStep: 1000 / results.reduce((sum, { stdout }) => sum + Number(stdout), 0), gflop: 1 };
}
