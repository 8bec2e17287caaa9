import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { findTool } from '../../../tooling/test-tools/src/index.ts';

/** Set X_TRAIN_TEST_MPIEXEC to run these tests on another MPI. */
export const mpiexec = process.env.X_TRAIN_TEST_MPIEXEC ?? findTool('mpiexec');

export const script = (name) => fileURLToPath(new URL(`fixtures/${name}.ts`, import.meta.url));

const openMpiSettings = {
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
  PRTE_MCA_rmaps_default_mapping_policy: ':oversubscribe',
};

/** Runs a program to its end. A job that hangs is stopped, and fails the test. */
export function run(program, args, env = {}) {
  return new Promise((resolve, reject) => {
    const options = { env: { ...process.env, ...openMpiSettings, ...env }, timeout: 50_000 };
    execFile(program, args, options, (error, stdout, stderr) => {
      if (error?.killed) reject(new Error(`The job hung:\n${stdout}${stderr}`));
      else resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr });
    });
  });
}

export const launch = (ranks, args, env) => run(mpiexec, ['-n', String(ranks), process.execPath, ...args], env);
