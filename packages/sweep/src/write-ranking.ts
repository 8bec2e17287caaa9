import { basename, join, relative } from 'node:path';
import { writeJson } from './sweep-folder.ts';
import type { Plan } from './sweep-options.ts';
import type { TrialRow } from './trial.ts';

/** Writes the sweep's verdict, which every report of its trials shows. JSON makes an infinite score null. */
export function writeRanking(
  dir: string,
  plan: Plan,
  ranked: readonly TrialRow[],
  best: TrialRow | undefined,
): Promise<void> {
  return writeJson(join(dir, 'sweep-ranking.json'), {
    metric: plan.monitor,
    mode: plan.mode,
    epochs: plan.rounds.at(-1),
    winner: best ? basename(best.dir) : null,
    trials: ranked.map(({ dir: trialDir, status, params, metrics, checkpoint, error }) => ({
      name: basename(trialDir),
      status,
      params,
      score: metrics[plan.monitor] ?? null,
      checkpoint: checkpoint && relative(dir, checkpoint),
      error,
    })),
  });
}
