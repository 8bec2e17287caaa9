import { spawn } from 'node:child_process';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect, getCommunicator, getLocalRank, getLocalWorldSize, getRank, getWorldSize } from '../src/index.ts';

afterEach(() => vi.unstubAllEnvs());

function placementWith(variables) {
  for (const pair of variables.split(' ')) vi.stubEnv(...pair.split('='));
  return [getRank(), getWorldSize(), getLocalRank(), getLocalWorldSize()];
}

const srun = 'SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=8 SLURM_LOCALID=1 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=2(x2),3,1';
const sbatch = 'SLURM_PROCID=0 SLURM_NTASKS=8 SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=4(x2)';
const shell = 'SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=40001';
const openMpi = 'RANK=3 SIZE=4 LOCAL_RANK=1 LOCAL_SIZE=2'.replace(/\S+/g, 'OMPI_COMM_WORLD_$&');
const mpich = 'PMI_RANK=3 PMI_SIZE=4 MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2';

test.each([
  ['no launcher', 'RANK=', [0, 1, 0, 1]],
  ['RANK alone', 'RANK=2', [2, 3, 2, 3]],
  ['RANK and its kin', 'RANK=3 WORLD_SIZE=4 LOCAL_RANK=1 LOCAL_WORLD_SIZE=2', [3, 4, 1, 2]],
  ['MPICH', mpich, [3, 4, 1, 2]],
  ['Open MPI', openMpi, [3, 4, 1, 2]],
  ['srun', srun, [5, 8, 1, 3]],
  ['srun --mpi=pmi2', `${srun} PMI_RANK=5 PMI_SIZE=8`, [5, 8, 1, 3]],
  ['a batch script', sbatch, [0, 1, 0, 1]],
  ['mpiexec in a batch script', `${sbatch} ${mpich}`, [3, 4, 1, 2]],
  ['mpiexec with a leftover RANK', `RANK=0 WORLD_SIZE=1 ${openMpi}`, [3, 4, 1, 2]],
  ['srun with a leftover RANK', `RANK=0 WORLD_SIZE=1 ${srun}`, [5, 8, 1, 3]],
  ['srun with a leftover RANK alone', `RANK=0 ${srun}`, [5, 8, 1, 3]],
  ['the shell of srun --pty', shell, [0, 1, 0, 1]],
  ['that shell, where Slurm speaks PMI', `${shell} PMI_RANK=0 PMI_SIZE=4`, [0, 1, 0, 1]],
  ['mpiexec in that shell', `${shell} ${mpich}`, [3, 4, 1, 2]],
  ['RANK in that shell', `${shell} RANK=2 WORLD_SIZE=4`, [2, 4, 2, 4]],
  ['srun in that shell', `${shell} ${srun}`, [5, 8, 1, 3]],
  ['srun --pty node', `${shell} SLURM_TASK_PID=${process.pid}`, [0, 4, 0, 4]],
])('rank, size, local rank and local size: %s', (_, variables, expected) => {
  expect(placementWith(variables)).toEqual(expected);
});

test.each([
  ['RANK=one', /RANK must be a whole number of 0 or more, but is "one"/],
  ['RANK=-1', /RANK must be/],
  ['PMI_RANK=1.5', /PMI_RANK must be/],
  ['RANK=0 WORLD_SIZE=0', /WORLD_SIZE must be a whole number of 1 or more/],
  ['RANK=2 WORLD_SIZE=2', /less than the world size, but RANK=2, WORLD_SIZE=2/],
  ['RANK=0 WORLD_SIZE=4 LOCAL_RANK=2 LOCAL_WORLD_SIZE=2', /Correct LOCAL_RANK and LOCAL_WORLD_SIZE/],
  [`${srun} SLURM_NODEID=9`, /no task count for this node/],
])('%s is refused', (variables, message) => {
  expect(() => placementWith(variables)).toThrow(message);
});

test.skipIf(process.platform !== 'linux')('task 0 of an srun in the shell of srun --pty is a rank', () => {
  const task = spawn('cat');
  onTestFinished(() => void task.kill());
  expect(placementWith(`${shell} SLURM_TASK_PID=${task.pid}`)).toEqual([0, 4, 0, 4]);
});

describe('a single process', () => {
  test.each([sbatch, `${shell} PMIX_RANK=0`])('is its own job, also with %s', (variables) => {
    placementWith(variables);
    const communicator = connect();
    const values = Float32Array.of(1, 2);
    communicator.allReduce(values);
    communicator.broadcast(values);
    communicator.barrier();
    expect(communicator).toBe(getCommunicator());
    expect(communicator).toMatchObject({ rank: 0, localRank: 0, worldSize: 1 });
    expect([...values]).toEqual([1, 2]);
    expect(communicator.allGather(values)).toEqual([values]);
    expect(communicator.allGather(values)[0]).not.toBe(values);
    expect(process.report.getReport().sharedObjects.join()).not.toMatch(/koffi|libmpi/);
  });

  test('refuses what several ranks would refuse', () => {
    expect(() => connect().allReduce([1])).toThrow(/takes a Float32Array/);
    expect(() => connect().allReduce(new Int32Array(1), 'mean')).toThrow(/one of sum, min, max/);
    expect(() => connect().broadcast('text')).toThrow(/Use allGather/);
    expect(() => connect().broadcast(new Uint8Array(1), 1)).toThrow(/from 0 to 0/);
    expect(() => connect().allGather(() => {})).toThrow(/could not be cloned/);
  });
});

test.each(['RANK=0 WORLD_SIZE=2', srun, 'PMIX_RANK=0', 'RANK=0 WORLD_SIZE=1 PMIX_RANK=0'])(
  'with %s and no MPI, connect refuses',
  (variables) => {
    placementWith(`${variables} X_TRAIN_MPI_LIBRARY=/nowhere/libmpi.so`);
    expect(connect).toThrow(/cannot join its job.*Install MPICH or Open MPI[^]*\/nowhere\/libmpi.so/);
  },
);
