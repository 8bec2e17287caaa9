import assert from 'node:assert/strict';
import { findTool } from '../../../test-tools/src/find-tool.ts';
import type { Project } from './project.ts';

/** A round of the main jobs on one Node: workers, a kill and a resume, two ranks, each executor, export and import. */
export async function checkJobs(project: Project, node: string, name: string): Promise<void> {
  async function weights(folder: string, ...launcher: string[]): Promise<number[]> {
    const { stdout } = await project.run('env', ...launcher, node, 'jobs.js', `${name}-${folder}`);
    return JSON.parse(stdout) as number[];
  }
  const unbroken = await weights('unbroken');
  await assert.rejects(project.run(node, 'jobs.js', `${name}-killed`, '11'));
  assert.deepEqual(await weights('killed'), unbroken, `A resume on ${node} gives other weights.`);

  const mpiexec = findTool('mpiexec');
  const launchers = {
    onnx: ['X_TRAIN_EXECUTOR=onnx'],
    wasm: ['X_TRAIN_KERNELS=wasm'],
    tensorflow: ['X_TRAIN_EXECUTOR=tensorflow'],
    ...(mpiexec && { ranks: [mpiexec, '-n', '2'] }),
  };
  if (!mpiexec) console.log("skipped two ranks: MPICH's mpiexec is not on PATH");
  for (const [kind, launcher] of Object.entries(launchers)) {
    const gaps = (await weights(kind, ...launcher)).map((weight, index) => Math.abs(weight - unbroken[index]!));
    assert(gaps.length === unbroken.length && Math.max(...gaps) < 1e-3, `${kind} on ${node} is off by ${gaps}.`);
  }
}
