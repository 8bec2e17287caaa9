import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

const python = join(import.meta.dirname, '../../../.cache/oracles/bin/python');

/** Runs a script of the folder `oracles` with the Python that `.ci/run` installs, and gives the JSON that it prints. */
export async function runPython(script, ...args) {
  const env = { ...process.env, OMP_NUM_THREADS: '1' };
  const file = join(import.meta.dirname, 'oracles', script);
  return JSON.parse((await promisify(execFile)(python, [file, ...args], { env, maxBuffer: 2 ** 28 })).stdout);
}
