import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Events, Trainer, useRuntime } from '@x/train';
import type { Scale } from '../workloads.ts';
import type { Timing } from '../timing.ts';

const STEP_MS = 100;

/** The longest pause between two steps around a checkpoint of 1.1 GB, times the factor for the width. */
export async function timeSaving(background: boolean, { width }: Scale): Promise<Timing> {
  const { tf } = await useRuntime({ device: 'cpu' });
  const model = [1, 2, 3].map((value) => tf.variable(tf.fill([360_000, Math.ceil(256 * width)], value)));
  const dir = mkdtempSync(join(tmpdir(), 'x-train-bench-'));
  let [endedAt, longest] = [Infinity, 0];
  async function step(): Promise<{ loss: number }> {
    longest = Math.max(longest, performance.now() - endedAt);
    if (trainer.checkpoint!.last) trainer.engine.interrupt();
    await setTimeout(STEP_MS);
    endedAt = performance.now();
    return { loss: 0 };
  }
  const trainer: Trainer<number, { loss: number }> = new Trainer({
    model,
    step,
    progress: false,
    checkpoint: { dir, background, everyIterations: 1e6 },
  });
  // So that the first step is followed by a save, and no other.
  trainer.on(Events.STARTED, ({ state }) => (state.iteration = 1e6 - 1));
  try {
    await trainer.fit(new Array<number>(10_000).fill(0), { maxEpochs: 1 });
    return { msPerStep: longest };
  } finally {
    rmSync(dir, { recursive: true });
  }
}
