import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { importOnnx, useRuntime } from '@x/train';
import { peerCommand } from '../peer.ts';
import type { Timing } from '../timing.ts';
import type { Workload } from '../workloads.ts';
import { timeTrainer } from './trainer.ts';

/** A BERT of MiniLM's size. PyTorch builds it, so it is not among the models that need nothing but Node. */
export const miniLm: Workload = {
  makeModel() {
    throw new Error('minilm is imported, and is no layers model.');
  },
  ...{ batchSize: 16, shape: [64], width: 384, depth: 6, tokens: 30_522, classes: 2, steps: 4, isSequence: true },
};

/** Trains the file that PyTorch exports of the very model that it is timed on. */
export async function timeImported(workload: Workload): Promise<Timing> {
  const folder = mkdtempSync(join(tmpdir(), 'x-train-bench-'));
  try {
    const [python, ...args] = peerCommand('minilm', workload, false);
    execFileSync(python!, [...args, '--export', join(folder, 'model.onnx')], { stdio: ['ignore', 2, 2] });
    await useRuntime({ device: 'cpu' });
    const model = await importOnnx(join(folder, 'model.onnx'));
    return await timeTrainer(workload, () => model);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
