import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CsvLogger, LoggerGroup, TensorBoardLogger } from '@x/train';
import { timePasses, type Timing } from '../timing.ts';

const STEPS = 2000;

/** The loss and the rate of every step, to CSV and TensorBoard, with all writing. */
export async function timeLogging(): Promise<Timing> {
  const dir = mkdtempSync(join(tmpdir(), 'x-train-bench-'));
  const logger = new LoggerGroup([new CsvLogger({ dir }), new TensorBoardLogger({ dir })]);
  let step = 0;
  try {
    return await timePasses(STEPS, (epoch) => {
      while (step < epoch * STEPS) void logger.logMetrics({ 'train/loss': Math.random(), lr: 1 / ++step }, step);
      return logger.save();
    });
  } finally {
    await logger.finalize('success');
    rmSync(dir, { recursive: true });
  }
}
