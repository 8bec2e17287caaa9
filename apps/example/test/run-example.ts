import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadSafetensors } from '@x/train';
import { findTool, packageFlags } from '../../../tooling/test-tools/src/index.ts';

const main = fileURLToPath(new URL('../src/main.ts', import.meta.url));

/** Set X_TRAIN_TEST_MPIEXEC to run on another MPI. */
export const mpiexec = process.env.X_TRAIN_TEST_MPIEXEC ?? findTool('mpiexec');

/** Starts the example. `ended` gives its exit code, or the signal that ended it, and its output. */
export function startExample(args, { ranks = 1, ...options } = {}) {
  const node = [process.execPath, ...packageFlags, main, ...args.map(String)];
  const [program, ...rest] = ranks === 1 ? node : [mpiexec, '-n', String(ranks), ...node];
  const child = spawn(program, rest, { timeout: 110_000, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, output, ended: once(child, 'close').then(([code, signal]) => ({ code: code ?? signal, ...output })) };
}

export const runExample = (args, options) => startExample(args, options).ended;

/** Runs the example into `out`, which must succeed, and reads what it wrote. */
export async function finishRun(out, args, options) {
  const { code, stderr } = await runExample([...args, '--out', out], options);
  if (code !== 0) throw new Error(`The example ended with ${code}:\n${stderr}`);
  return {
    stderr,
    summary: JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8')),
    csv: readFileSync(join(out, 'metrics.csv'), 'utf8'),
    weights: (await loadSafetensors(join(out, 'model.safetensors'))).tensors,
  };
}
