// What must hold on a GPU before its speed means anything. Each check throws if it does not.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Adam, crossEntropy, DataLoader, inMemory, Trainer, useRuntime, weightState } from '@x/train';
import { executorTests } from '../../../../packages/graph/src/suite/index.ts';
import { openXla } from '../../../../packages/tfjs-backend/src/runtime/open-xla.ts';
import { random } from '../workloads.ts';

export async function runSuite(): Promise<string> {
  const { oracle } = await import('../../../../packages/tfjs-backend/test/compile/oracle.ts');
  const executor = await openXla('float32');
  const failures: string[] = [];
  for (const { name, run } of executorTests)
    await run(executor, oracle).catch((error: Error) => failures.push(`${name}: ${error.message}`));
  const summary = `${executorTests.length - failures.length} of ${executorTests.length} tests pass.`;
  if (failures.length > 0) throw new Error([...failures, summary].join('\n'));
  return summary;
}

/** The model has the ops whose sums a GPU is apt to take in no fixed order: an embedding, a convolution and a pooling. */
export async function checkResume(): Promise<string> {
  const samples = inMemory({ x: random([256, 32], 50), y: random([256], 4) });
  async function train(maxEpochs: number, dir: string): Promise<unknown> {
    const { tf } = await useRuntime({ device: 'gpu', executor: 'xla', log() {} });
    const model = tf.sequential({
      layers: [
        tf.layers.embedding({ inputShape: [32], inputDim: 50, outputDim: 32 }),
        tf.layers.conv1d({ filters: 32, kernelSize: 3, activation: 'relu' }),
        tf.layers.maxPooling1d({ poolSize: 3, strides: 2 }),
        tf.layers.dropout({ rate: 0.2 }),
        tf.layers.lstm({ units: 16 }),
        tf.layers.dense({ units: 4 }),
      ],
    });
    const options = { compile: { strict: true }, checkpoint: { dir, resume: true }, progress: false };
    const trainer = new Trainer({ model, optimizer: new Adam(), loss: crossEntropy(), ...options });
    await trainer.fit(new DataLoader(samples, { batchSize: 64, shuffle: true }), { maxEpochs });
    return Object.values(weightState(model).stateDict());
  }

  const scratch = mkdtempSync(join(tmpdir(), 'x-train-resume-'));
  try {
    const unbroken = await train(3, join(scratch, 'unbroken'));
    await train(1, join(scratch, 'resumed'));
    if (!isDeepStrictEqual(await train(3, join(scratch, 'resumed')), unbroken))
      throw new Error('A resumed run ends with other weights than an unbroken one.');
    return 'A resume is exact.';
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
