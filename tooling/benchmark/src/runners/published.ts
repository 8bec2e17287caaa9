import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  AdamW,
  addLora,
  crossEntropy,
  loadPretrained,
  Trainer,
  useRuntime,
  type RuntimeOptions,
  type SupervisedBatch,
} from '@x/train';
import { modelFolder } from '../peer.ts';
import type { Published } from '../published.ts';
import type { Timing } from '../timing.ts';
import { random } from '../workloads.ts';
import { timeFitting } from './trainer.ts';

/** Fine-tunes the folder that PyTorch is timed on. The first step's time counts from opening it. */
export async function timePublished(
  workload: Published,
  folder = modelFolder(workload),
  runtime: RuntimeOptions = { device: 'cpu' },
): Promise<Timing> {
  const { vocab_size: tokens } = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')) as {
    vocab_size?: number;
  };
  const { batchSize, length, steps, loraRank, config } = workload;
  const batches = Array.from({ length: steps }, (): SupervisedBatch => ({
    x: tokens
      ? { input_ids: random([batchSize, length], tokens) }
      : { pixel_values: random([batchSize, 3, length, length]) },
    y: loraRank ? random([batchSize, length], tokens) : random([batchSize], config.num_labels as number),
  }));

  await useRuntime(runtime);
  const start = performance.now();
  const base = await loadPretrained(folder);
  const model = loraRank ? addLora(base, { match: /\b[qv]_proj\b/, rank: loraRank, alpha: 2 * loraRank }) : base;
  const trainer = new Trainer({ model, optimizer: new AdamW({ lr: 1e-4 }), loss: crossEntropy({ ignoreIndex: -100 }) });
  return timeFitting(trainer, model, batches, start);
}
