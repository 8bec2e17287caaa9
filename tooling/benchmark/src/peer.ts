import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Workload } from './workloads.ts';

const environment = fileURLToPath(new URL('../../../.cache/pytorch', import.meta.url));
const script = fileURLToPath(new URL('../step_time.py', import.meta.url));

/** The command that times a workload on PyTorch under Ignite. The loop has no sizes. */
export function peerCommand(name: string, sizes: Workload | undefined, compile: boolean): string[] {
  Object.assign(process.env, { HF_HUB_OFFLINE: '1', ORT_DISABLE_TELEMETRY: '1' });
  // Or each run would spend minutes in the C++ compiler.
  process.env.TORCHINDUCTOR_CACHE_DIR ??= `${environment}-inductor`;
  const python = process.env.X_TRAIN_BENCH_PYTHON ?? installed();
  return [python, script, name, JSON.stringify(sizes ?? {}), ...(compile ? ['--compile'] : [])];
}

/** A Python with PyTorch and Ignite, which are installed on first use. */
function installed(): string {
  const stamp = join(environment, '.complete');
  const packages = ['python=3.12', 'pytorch=*=cpu*', 'pytorch-ignite', 'transformers', 'onnx'];
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== packages.join(' ')) {
    console.error('Installing PyTorch and Ignite from conda-forge, with micromamba.');
    rmSync(environment, { recursive: true, force: true });
    const where = ['--prefix', environment, '--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', '--yes', '--quiet', ...where, ...packages], { stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, packages.join(' '));
  }
  return join(environment, 'bin', 'python');
}
