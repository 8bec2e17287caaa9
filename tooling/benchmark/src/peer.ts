import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Published } from './published.ts';

const environment = fileURLToPath(new URL('../../../.cache/pytorch', import.meta.url));
const scriptNamed = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));

/** The command that runs one of the benchmark's scripts in a Python that has PyTorch. */
export function pythonCommand(script: string, ...args: string[]): [string, ...string[]] {
  Object.assign(process.env, { HF_HUB_OFFLINE: '1', ORT_DISABLE_TELEMETRY: '1' });
  // Or each run would spend minutes in the C++ compiler.
  process.env.TORCHINDUCTOR_CACHE_DIR ??= `${environment}-inductor`;
  return [process.env.X_TRAIN_BENCH_PYTHON ?? installed(), scriptNamed(script), ...args];
}

/** The folder of a published architecture, which transformers writes on first use. */
export function modelFolder(model: Published): string {
  const hash = createHash('sha256').update(JSON.stringify(model.config)).digest('hex').slice(0, 8);
  const folder = `${environment}-models/${model.architecture}-${hash}`;
  if (existsSync(folder)) return folder;
  const [python, ...args] = pythonCommand('published_time.py', JSON.stringify(model), `${folder}~`, '--write');
  execFileSync(python, args, { stdio: ['ignore', 2, 2] });
  renameSync(`${folder}~`, folder);
  return folder;
}

/** A Python with PyTorch and Ignite, which are installed on first use. */
function installed(): string {
  const stamp = join(environment, '.complete');
  const packages = ['python=3.12', 'pytorch=*=cpu*', 'pytorch-ignite', 'torchvision', 'transformers', 'peft'];
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== packages.join(' ')) {
    console.error('Installing PyTorch and Ignite from conda-forge, with micromamba.');
    rmSync(environment, { recursive: true, force: true });
    const where = ['--prefix', environment, '--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', '--yes', '--quiet', ...where, ...packages], { stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, packages.join(' '));
  }
  return join(environment, 'bin', 'python');
}
