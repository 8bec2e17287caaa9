import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const environment = fileURLToPath(new URL('../../../.cache/pytorch', import.meta.url));
const script = fileURLToPath(new URL('../step_time.py', import.meta.url));

/** The command that times a workload on PyTorch under Ignite, which are installed on first use. */
export function peerCommand(workload: string): string[] {
  const stamp = join(environment, '.complete');
  if (!existsSync(stamp)) {
    console.error('Installing PyTorch and Ignite from conda-forge, with micromamba.');
    rmSync(environment, { recursive: true, force: true });
    const where = ['--prefix', environment, '--override-channels', '--channel', 'conda-forge'];
    const packages = ['python=3.12', 'pytorch=*=cpu*', 'pytorch-ignite'];
    execFileSync('micromamba', ['create', '--yes', '--quiet', ...where, ...packages], { stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, '');
  }
  return [join(environment, 'bin', 'python'), script, '--workload', workload];
}
