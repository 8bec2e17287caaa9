import { isInSlurmShell } from './slurm-shell.ts';

/** The variables by which one kind of launcher tells a process where it stands. */
interface Launcher {
  rank: string;
  size: string;
  localRank: string;
  localSize: string;
}

export interface Placement {
  rank: number;
  worldSize: number;
  localRank: number;
  localWorldSize: number;
  /** Whether there may be other ranks, so that this process must not run alone. */
  isParallel: boolean;
  /** The variables that say so, for messages. */
  evidence: string;
}

const SLURM: Launcher = {
  rank: 'SLURM_PROCID',
  // Only srun sets this one. SLURM_NTASKS is also set in a batch script, which is a single process.
  size: 'SLURM_STEP_NUM_TASKS',
  localRank: 'SLURM_LOCALID',
  localSize: 'SLURM_STEP_TASKS_PER_NODE',
};

const OPEN_MPI: Launcher = {
  rank: 'OMPI_COMM_WORLD_RANK',
  size: 'OMPI_COMM_WORLD_SIZE',
  localRank: 'OMPI_COMM_WORLD_LOCAL_RANK',
  localSize: 'OMPI_COMM_WORLD_LOCAL_SIZE',
};
const MPICH: Launcher = {
  rank: 'PMI_RANK',
  size: 'PMI_SIZE',
  localRank: 'MPI_LOCALRANKID',
  localSize: 'MPI_LOCALNRANKS',
};
const ANY: Launcher = { rank: 'RANK', size: 'WORLD_SIZE', localRank: 'LOCAL_RANK', localSize: 'LOCAL_WORLD_SIZE' };

// Innermost first: mpiexec passes on the variables of the allocation or container that it runs in.
const LAUNCHERS = [OPEN_MPI, MPICH, ANY, SLURM];

// Set by bare PMIx launchers and by `mpiexec -pmi-port`, which do not say how many ranks there are.
const SIGNS_OF_OTHER_LAUNCHERS = ['PMIX_RANK', 'PMI_ID'];

function readInteger(name: string, least: number): number | undefined {
  const text = process.env[name]?.trim();
  if (!text) return undefined;
  if (!/^\d{1,9}$/.test(text) || Number(text) < least) {
    throw new Error(`${name} must be a whole number of ${least} or more, but is "${text}". Correct it or unset it.`);
  }
  return Number(text);
}

/** Slurm lists the tasks of each node, with runs shortened: "2(x3),1" is 2, 2, 2, 1. */
function readSlurmLocalSize(): number | undefined {
  const text = process.env[SLURM.localSize];
  if (!text) return undefined;
  let node = readInteger('SLURM_NODEID', 0) ?? 0;
  for (const run of text.split(',')) {
    const match = /^(\d+)(?:\(x(\d+)\))?$/.exec(run);
    if (!match) break;
    node -= Number(match[2] ?? 1);
    if (node < 0) return Number(match[1]);
  }
  throw new Error(`${SLURM.localSize} is "${text}", which gives no task count for this node. Correct it or unset it.`);
}

function chooseLauncher(isInShell: boolean): Launcher | undefined {
  return LAUNCHERS.find((launcher) => {
    if (!process.env[launcher.rank]?.trim()) return false;
    // Containers and shell profiles leave these behind, and they must not hide a real launcher.
    if (launcher === ANY) return readInteger(ANY.rank, 0) !== 0 || (readInteger(ANY.size, 1) ?? 1) > 1;
    // Where Slurm speaks PMI, its shell has MPICH's rank too, but never MPICH's local rank.
    const isSlurms = launcher === SLURM || (launcher === MPICH && !process.env[MPICH.localRank]);
    return !(isInShell && isSlurms);
  });
}

export function readPlacement(): Placement {
  const isInShell = isInSlurmShell();
  const launcher = chooseLauncher(isInShell);
  if (!launcher) {
    const stray = SIGNS_OF_OTHER_LAUNCHERS.find((name) => process.env[name] && !(isInShell && name === 'PMIX_RANK'));
    const evidence = stray ? `${stray} is set, but none of the variables that give the rank and size` : 'no launcher';
    return { rank: 0, worldSize: 1, localRank: 0, localWorldSize: 1, isParallel: stray !== undefined, evidence };
  }

  const evidence = [launcher.rank, launcher.size]
    .filter((name) => process.env[name])
    .map((name) => `${name}=${process.env[name]}`)
    .join(', ');
  const rank = readInteger(launcher.rank, 0) ?? 0;
  const worldSize = readInteger(launcher.size, 1) ?? rank + 1;
  if (rank >= worldSize) {
    throw new Error(`The rank must be less than the world size, but ${evidence}. Correct them or unset them.`);
  }

  // `srun --mpi=pmi2` sets MPICH's rank and size, but only Slurm's own local ones.
  const local =
    isInShell || process.env[launcher.localRank] || readInteger(SLURM.size, 1) !== worldSize ? launcher : SLURM;
  const localRank = readInteger(local.localRank, 0) ?? rank;
  const localWorldSize = (local === SLURM ? readSlurmLocalSize() : readInteger(local.localSize, 1)) ?? worldSize;
  if (localRank >= localWorldSize) {
    throw new Error(
      `The local rank (${localRank}) must be less than the number of ranks on this host (${localWorldSize}). ` +
        `Correct ${local.localRank} and ${local.localSize}, or unset them.`,
    );
  }
  return { rank, worldSize, localRank, localWorldSize, isParallel: worldSize > 1, evidence };
}

/** This process's place in the job, from 0. It is 0 without a launcher. */
export function getRank(): number {
  return readPlacement().rank;
}

/** The number of ranks in the job. It is 1 without a launcher. */
export function getWorldSize(): number {
  return readPlacement().worldSize;
}

/** This process's place among the ranks of its host, from 0. */
export function getLocalRank(): number {
  return readPlacement().localRank;
}

/** The number of ranks on this host. */
export function getLocalWorldSize(): number {
  return readPlacement().localWorldSize;
}

/** The environment for a child process that is no rank of this job: this one's, without what a launcher has set. */
export function environmentWithoutRank(): Record<string, string | undefined> {
  const placing = LAUNCHERS.flatMap((launcher) => Object.values(launcher));
  const isKept = ([name]: [string, unknown]): boolean => !placing.includes(name) && !/^PMIX?_/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(isKept));
}
