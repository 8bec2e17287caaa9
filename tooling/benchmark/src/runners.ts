import { plainTransformer } from './plain-transformer.ts';
import { published, qwen, scaledModel } from './published.ts';
import { timeChat, timeGenerate } from './runners/chat.ts';
import { timeFit } from './runners/fit.ts';
import { timeLoading, timeTransform } from './runners/loading.ts';
import { timeLogging } from './runners/logging.ts';
import { timePeak } from './runners/peak.ts';
import { timePublished } from './runners/published.ts';
import { timeSaving } from './runners/saving.ts';
import { longGru, timeLengths } from './runners/sequences.ts';
import { timeLoop, timeStep } from './runners/step.ts';
import { timeTrainer } from './runners/trainer.ts';
import type { Timing } from './timing.ts';
import { scaled, workloads, type Scale, type Workload } from './workloads.ts';

export interface Runner {
  time(scale: Scale): Promise<Timing>;
  /** Run it under `mpiexec` with this many ranks. */
  ranks?: number;
  /** Run it only if `--runner` names it. */
  isOnRequest?: boolean;
}

/** The models that are timed in every way unless told otherwise. The others take too long for that. */
const SMALL = ['mlp', 'cnn', 'lstm', 'transformer'];

function modelRunners(workload: Workload, isOnRequest: boolean): Record<string, Runner> {
  return {
    fit: { time: (scale) => timeFit(scaled(workload, scale)), isOnRequest: true },
    'fit-on-runtime': { time: (scale) => timeFit(scaled(workload, scale), true), isOnRequest },
    eager: { time: (scale) => timeStep(scaled(workload, scale), false), isOnRequest },
    compiled: { time: (scale) => timeStep(scaled(workload, scale), true), isOnRequest },
    trainer: { time: (scale) => timeTrainer(scaled(workload, scale)) },
  };
}

const oneThread = (scale: Scale): Promise<Timing> => timeStep(scaled(workloads.cnn, scale), true, 1);

/** For each workload, the ways to run it. */
export const runners: Record<string, Record<string, Runner>> = {
  ...Object.fromEntries(
    Object.entries(workloads).map(([name, workload]) => [name, modelRunners(workload, !SMALL.includes(name))]),
  ),
  ...Object.fromEntries(
    Object.entries({ ...published, qwen }).map(([name, model]) => [
      name,
      { trainer: { time: (scale: Scale) => timePublished(scaledModel(model, scale)) } },
    ]),
  ),
  chat: { trainer: { time: timeChat } },
  generate: { compiled: { time: timeGenerate } },
  peak: { 'multiply-add': { time: timePeak } },
  loop: { eager: { time: timeLoop } },
  loading: { loader: { time: () => timeLoading(false) }, reuseBuffers: { time: () => timeLoading(true) } },
  logging: { loggers: { time: timeLogging } },
  transform: { '0-workers': { time: () => timeTransform(0) }, '2-workers': { time: () => timeTransform(2) } },
  ranks: { '1-rank': { time: oneThread }, '2-ranks': { time: oneThread, ranks: 2 } },
  forward: {
    layers: { time: (scale) => timeTrainer(scaled(workloads.transformer, scale)) },
    plain: { time: (scale) => timeTrainer(scaled(workloads.transformer, scale), plainTransformer) },
  },
  saving: {
    foreground: { time: (scale) => timeSaving(false, scale), isOnRequest: true },
    background: { time: (scale) => timeSaving(true, scale), isOnRequest: true },
  },
  'long-gru': { compiled: { time: (scale) => timeStep(scaled(longGru, scale), true) } },
  lengths: { eager: { time: () => timeLengths(false) }, compiled: { time: () => timeLengths(true) } },
};
