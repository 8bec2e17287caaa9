import * as tf from '@tensorflow/tfjs';
import { Adam, createTrainStep, crossEntropy, Engine, useRuntime } from '@x/train';
import type { Timing } from '../timing.ts';
import { randomRows, type Workload } from '../workloads.ts';

const [FEATURES, LENGTHS, ROUNDS] = [16, 30, 3];

function makeModel({ width, classes }: { width: number; classes: number }): tf.LayersModel {
  const gru = tf.layers.gru({ units: width, inputShape: [null, FEATURES], recurrentInitializer: 'glorotUniform' });
  return tf.sequential({ layers: [gru, tf.layers.dense({ units: classes })] });
}

/** A GRU that takes any length, at a length of 1,000. */
export const longGru: Workload = {
  makeModel,
  batchSize: 16,
  shape: [1000, FEATURES],
  width: 64,
  classes: 4,
  steps: 2,
  isSequence: true,
};

/** Three steps at each of the lengths 10, 13 and so on to 97, from a cold start. */
export async function timeLengths(compile: boolean): Promise<Timing> {
  await useRuntime({ device: 'cpu' });
  const step = createTrainStep({ model: makeModel(longGru), optimizer: new Adam(), loss: crossEntropy(), compile });
  const batches = Array.from({ length: LENGTHS * ROUNDS }, (_, index) => {
    return randomRows({ ...longGru, shape: [10 + 3 * (index % LENGTHS), FEATURES] }, longGru.batchSize);
  });
  const start = performance.now();
  await new Engine(step).run(batches);
  if (compile && !step.isCompiled) throw new Error(`The step was not compiled: ${step.fallbackReason}.`);
  return { msPerStep: (performance.now() - start) / batches.length };
}
