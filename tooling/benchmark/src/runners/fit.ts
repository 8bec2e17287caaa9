import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs';
import { useRuntime, type NdArray } from '@x/train';
import { loadAddon } from '../../../../packages/executor-tensorflow/src/addon/load-addon.ts';
import { timePasses, type Timing } from '../timing.ts';
import { randomBatches, type Workload } from '../workloads.ts';

function toTensor({ data, shape }: NdArray): tf.Tensor {
  return tf.tensor(data as tf.TypedArray, [...shape]);
}

/** Stock `model.fit`: on the bare addon, which takes `npm run setup`, or after `useRuntime`. */
export async function timeFit(workload: Workload, isOnRuntime = false): Promise<Timing> {
  if (isOnRuntime) await useRuntime({ device: 'cpu' });
  else {
    loadAddon(createRequire(import.meta.resolve('@tensorflow/tfjs')));
    await tf.setBackend('tensorflow');
  }
  const model = workload.makeModel(workload);
  // Its steps are slow, so a pass has fewer.
  const batches = randomBatches({ ...workload, steps: Math.ceil(workload.steps / 4) });
  const x = tf.concat(batches.map((batch) => toTensor(batch.x)));
  const labels = tf.concat(batches.map((batch) => toTensor(batch.y)));
  const y = tf.oneHot(labels, model.outputs[0]!.shape.at(-1)!, 1, 0, 'float32');
  model.compile({ optimizer: tf.train.adam(1e-3), loss: tf.losses.softmaxCrossEntropy });
  const batchSize = batches[0]!.x.shape[0];
  return timePasses(batches.length, () => model.fit(x, y, { batchSize, shuffle: false, verbose: 0 }));
}
