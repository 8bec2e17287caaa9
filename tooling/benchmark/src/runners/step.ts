import { Adam, createTrainStep, crossEntropy, Engine, Events, useRuntime } from '@x/train';
import { timePasses, type Timing } from '../timing.ts';
import { randomBatches, type Workload } from '../workloads.ts';

/** Our train step under an Engine. In a job of several ranks, each has batches of its own. */
export async function timeStep(workload: Workload, compile: boolean, threads?: number): Promise<Timing> {
  await useRuntime({ device: 'cpu', threads });
  const model = workload.makeModel(workload);
  const step = createTrainStep({ model, optimizer: new Adam({ lr: 1e-3 }), loss: crossEntropy(), compile });
  const engine = new Engine(step);
  const batches = randomBatches(workload);

  const start = performance.now();
  let firstStepMs = 0;
  engine.on(Events.ITERATION_COMPLETED({ once: 1 }), () => (firstStepMs = performance.now() - start));
  const timing = await timePasses(batches.length, (epoch) => engine.run(batches, { maxEpochs: epoch }));
  if (compile && !step.isCompiled) throw new Error(`The step was not compiled: ${step.fallbackReason}.`);
  return compile ? { ...timing, firstStepMs } : timing;
}

/** The loop alone: an empty step, three handlers, and a fourth on every tenth iteration. One cold pass. */
export async function timeLoop(): Promise<Timing> {
  const engine = new Engine((_engine, batch: number) => batch);
  const { ITERATION_COMPLETED } = Events;
  for (let handler = 0; handler < 3; handler++) engine.on(ITERATION_COMPLETED, () => {});
  engine.on(ITERATION_COMPLETED({ every: 10 }), () => {});
  const data = Array.from({ length: 200_000 }, (_, index) => index);
  const start = performance.now();
  await engine.run(data);
  return { msPerStep: (performance.now() - start) / data.length };
}
