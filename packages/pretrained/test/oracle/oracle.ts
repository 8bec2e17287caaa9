import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const python = fileURLToPath(new URL('../../../../.cache/oracles/bin/python', import.meta.url));
const env = { ...process.env, HF_HUB_OFFLINE: '1', OMP_NUM_THREADS: '1', PYTHONDONTWRITEBYTECODE: '1' };

/** Runs a script of this folder in the Python that `.ci/run` installs with transformers and PEFT, and gives what it prints. */
export async function oracle(...args: string[]): Promise<string> {
  return (await promisify(execFile)(python, args, { env, cwd: import.meta.dirname, maxBuffer: 2 ** 28 })).stdout;
}

/** The greatest difference, over the rows that `counts`. NaN is never close. */
export function gap(got: ArrayLike<number>, wanted: ArrayLike<number>, counts = (_place: number) => true): number {
  let difference = got.length === wanted.length ? 0 : NaN;
  for (let at = 0; at < wanted.length; at++)
    if (counts(at)) difference = Math.max(difference, Math.abs(got[at] - wanted[at]));
  return difference;
}
