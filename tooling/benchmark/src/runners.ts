import { timeFit } from './runners/fit.ts';
import { timeLoading, timeTransform } from './runners/loading.ts';
import { timeLogging } from './runners/logging.ts';
import { timeLoop, timeStep } from './runners/step.ts';
import type { Timing } from './timing.ts';
import { workloads, type Workload } from './workloads.ts';

export interface Runner {
  time(): Promise<Timing>;
  /** Run it under `mpiexec` with this many ranks. */
  ranks?: number;
}

function modelRunners(workload: Workload): Record<string, Runner> {
  return {
    fit: { time: () => timeFit(workload) },
    eager: { time: () => timeStep(workload, false) },
    compiled: { time: () => timeStep(workload, true) },
  };
}

/** For each workload, the ways to run it. */
export const runners: Record<string, Record<string, Runner>> = {
  ...Object.fromEntries(Object.entries(workloads).map(([name, workload]) => [name, modelRunners(workload)])),
  loop: { eager: { time: timeLoop } },
  loading: { loader: { time: () => timeLoading(false) }, reuseBuffers: { time: () => timeLoading(true) } },
  logging: { loggers: { time: timeLogging } },
  transform: { '0-workers': { time: () => timeTransform(0) }, '2-workers': { time: () => timeTransform(2) } },
  ranks: {
    '1-rank': { time: () => timeStep(workloads.cnn, true, 1) },
    '2-ranks': { time: () => timeStep(workloads.cnn, true, 1), ranks: 2 },
  },
};
