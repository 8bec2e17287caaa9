import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { decodeTensor } from '@x/executor-onnx/internal';
import { expect } from 'vitest';
import { scratchDir } from '../../../../../tooling/test-tools/src/index.ts';
import { readLiteral } from '../../../src/onnx/read/read-literal.ts';

const python = fileURLToPath(new URL('../../../../../.cache/oracles/bin/python', import.meta.url));
const env = {
  ...process.env,
  ORT_DISABLE_TELEMETRY: '1',
  HF_HUB_OFFLINE: '1',
  OMP_NUM_THREADS: '1',
  PYTHONDONTWRITEBYTECODE: '1',
};

/** Runs the Python that `.ci/run` installs with PyTorch and ONNX, in this folder, and gives what it prints. */
export async function oracle(...args: string[]): Promise<string> {
  return (await promisify(execFile)(python, args, { env, cwd: import.meta.dirname, maxBuffer: 2 ** 28 })).stdout;
}

/** The tensors of a folder, by the names of their files, as `{ data, shape, dtype }`. */
export async function readTensors(folder: string) {
  const tensors = {};
  for (const file of readdirSync(folder)) {
    const { elements, shape, dtype } = await readLiteral(decodeTensor(readFileSync(join(folder, file))));
    tensors[basename(file, '.pb')] = { data: elements, shape, dtype };
  }
  return tensors;
}

/** The greatest difference, as a share of the greatest element that is expected. NaN is never close. */
export function gap(got: ArrayLike<number>, wanted: ArrayLike<number>, floor = 0): number {
  let [difference, size] = [got.length === wanted.length ? 0 : NaN, floor];
  for (let at = 0; at < wanted.length; at++) {
    difference = Math.max(difference, Math.abs(got[at] - wanted[at]));
    size = Math.max(size, Math.abs(wanted[at]));
  }
  return difference && difference / size;
}

/** Each job is `{ file, batches }`, and a batch is `{ x, y }`: records of `{ data, shape }` by the file's names. */
export async function expectSameInPython(jobs): Promise<void> {
  const list = join(scratchDir(), 'jobs.json');
  const asked = jobs.map(({ file, batches }) => ({ file, batches: batches.map(({ x }) => x) }));
  writeFileSync(
    list,
    JSON.stringify(asked, (key, value) => (key === 'data' ? Array.from(value) : value)),
  );
  JSON.parse(await oracle('predict.py', list)).forEach((results, job) => {
    const { file, batches } = jobs[job];
    if (typeof results === 'string') return expect.soft(results, file).toBeUndefined();
    batches.forEach(({ y }, batch) => {
      expect.soft(Object.keys(results[batch]), file).toEqual(Object.keys(y));
      for (const [name, { data, shape }] of Object.entries(y)) {
        expect.soft(results[batch][name].shape, file).toEqual(shape);
        expect.soft(gap(results[batch][name].data, data), file).toBeLessThan(1e-4);
      }
    });
  });
}
