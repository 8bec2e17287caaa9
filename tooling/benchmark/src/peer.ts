import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Workload } from './workloads.ts';

const environment = fileURLToPath(new URL('../../../.cache/pytorch', import.meta.url));
const script = fileURLToPath(new URL('../step_time.py', import.meta.url));

/** The command that times a workload on PyTorch under Ignite. The loop has no sizes. */
export function peerCommand(
  name: string,
  sizes: Workload | undefined,
  compile: boolean,
  python = installed(),
): string[] {
  // Or each run would spend minutes in the C++ compiler.
  process.env.TORCHINDUCTOR_CACHE_DIR ??= `${environment}-inductor`;
  return [python, script, name, JSON.stringify(sizes ?? {}), ...(compile ? ['--compile'] : [])];
}

/** A Python with PyTorch and Ignite, which are installed on first use. */
function installed(): string {
  const stamp = join(environment, '.complete');
  if (!existsSync(stamp)) {
    console.error('Installing PyTorch and Ignite from conda-forge, with micromamba.');
    rmSync(environment, { recursive: true, force: true });
    const where = ['--prefix', environment, '--override-channels', '--channel', 'conda-forge'];
    const packages = ['python=3.12', 'pytorch=*=cpu*', 'pytorch-ignite'];
    execFileSync('micromamba', ['create', '--yes', '--quiet', ...where, ...packages], { stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, '');
  }
  return join(environment, 'bin', 'python');
}
