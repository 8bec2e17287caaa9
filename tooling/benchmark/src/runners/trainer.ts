import { Adam, crossEntropy, DataLoader, Events, inMemory, namedVariables, Trainer, useRuntime } from '@x/train';
import type { AnyModel, FitData, Model, SupervisedBatch } from '@x/train';
import { PASSES, timingOf, type Timing } from '../timing.ts';
import { randomRows, type Workload } from '../workloads.ts';

/** As users run it: a Trainer with its defaults, and a loader that shuffles. Each epoch is a pass. */
export async function timeTrainer(
  workload: Workload,
  makeModel: (sizes: Workload) => Model = workload.makeModel,
): Promise<Timing> {
  await useRuntime({ device: 'cpu' });
  const { batchSize, steps } = workload;
  const model = makeModel(workload);
  const loader = new DataLoader(inMemory({ ...randomRows(workload, batchSize * steps) }), { batchSize, shuffle: true });

  const start = performance.now();
  const trainer = new Trainer({ model, optimizer: new Adam({ lr: 1e-3 }), loss: crossEntropy() });
  return timeFitting(trainer, model, loader, start);
}

/** The first step's time counts from `start`. */
export async function timeFitting(
  trainer: Trainer,
  model: AnyModel,
  loader: FitData<SupervisedBatch> & { length?: number | undefined },
  start: number,
): Promise<Timing> {
  const stamps: number[] = [];
  let firstStepMs = 0;
  trainer.on(Events.ITERATION_COMPLETED({ once: 1 }), () => (firstStepMs = performance.now() - start));
  trainer.on(Events.EPOCH_COMPLETED, () => stamps.push(performance.now()));
  await trainer.fit(loader, { maxEpochs: PASSES });
  if (!trainer.isCompiled) throw new Error(`The step was not compiled: ${trainer.fallbackReason}.`);
  const parameters = [...namedVariables(model).values()].reduce(
    (sum, { size, trainable }) => sum + (trainable ? size : 0),
    0,
  );
  return {
    ...timingOf(stamps, loader.length!),
    firstStepMs,
    peakMb: process.resourceUsage().maxRSS / 1024,
    parameters,
  };
}
