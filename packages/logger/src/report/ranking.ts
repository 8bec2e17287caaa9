// A sweep leaves its verdict in its folder, so that every page of its trials names the same winner.
import { dirname, join, relative, resolve, sep } from 'node:path';
import { readJsonFile } from '../csv/read-json-file.ts';
import type { PageRanking, PageRun, PageTrial } from './page-data.ts';
import type { ReportRun } from './report-run.ts';

const RANKING_FILE = 'sweep-ranking.json';

interface RankedTrial {
  /** Its folder, in the sweep's. */
  name: string;
  status: string;
  params: Record<string, unknown>;
  score: number | null;
  /** From the sweep's folder. */
  checkpoint?: string;
  error?: string;
}

export interface Ranking extends Pick<PageRanking, 'metric' | 'mode' | 'epochs'> {
  dir: string;
  winner: string | null;
  trials: Map<string, RankedTrial>;
}

/** The verdict of the sweep that all the runs are trials of, if there is one. */
export function readRanking(runs: readonly ReportRun[]): Ranking | undefined {
  for (let dir = runs[0]!.dir; dir !== dirname(dir);) {
    dir = dirname(dir);
    const ranking = readRankingIn(dir);
    if (!ranking) continue;
    // A page of one trial among several is that run's own.
    const trials = new Set(runs.map((run) => trialOf(ranking, run)));
    return !trials.has(undefined) && (trials.size > 1 || ranking.trials.size === 1) ? ranking : undefined;
  }
  return undefined;
}

function readRankingIn(dir: string): Ranking | undefined {
  return readJsonFile(join(dir, RANKING_FILE), (file: Omit<Ranking, 'dir' | 'trials'> & { trials: RankedTrial[] }) => ({
    ...file,
    dir,
    trials: new Map(file.trials.map((trial) => [trial.name, trial])),
  }));
}

function trialOf({ dir, trials }: Ranking, run: ReportRun): RankedTrial | undefined {
  return trials.get(relative(dir, run.dir).split(sep)[0]!);
}

function toPageTrial({ dir }: Ranking, { score, checkpoint }: RankedTrial, pageDir: string): PageTrial {
  return { score, checkpoint: checkpoint && relative(pageDir, resolve(dir, checkpoint)) };
}

/** A run as its sweep judged it. The score takes the place of the run's own best, and a trial may fail after its log ends. */
export function asTrial(ranking: Ranking, run: ReportRun, shown: PageRun, pageDir: string): PageRun {
  const trial = trialOf(ranking, run)!;
  const verdict =
    trial.status === 'success' ? {} : { status: trial.status, reason: trial.error ?? shown.progress?.reason };
  const progress = shown.progress && { ...shown.progress, ...verdict };
  const params = Object.entries(trial.params).map(([name, value]) => [name, toSetting(value)] as const);
  const hyperparams = [...new Map([...params, ...shown.hyperparams])];
  return { ...shown, progress, hyperparams, best: null, trial: toPageTrial(ranking, trial, pageDir) };
}

function toSetting(value: unknown): string | number | boolean {
  return typeof value === 'object' ? JSON.stringify(value) : (value as string | number | boolean);
}

export function toPageRanking(ranking: Ranking, runs: readonly ReportRun[], pageDir: string): PageRanking {
  const { metric, mode, epochs } = ranking;
  const best = ranking.trials.get(ranking.winner ?? '');
  const winner = best && {
    ...toPageTrial(ranking, best, pageDir),
    name: best.name,
    params: Object.entries(best.params).map(([name, value]): [string, string] => [name, String(toSetting(value))]),
    runs: runs.filter((run) => trialOf(ranking, run) === best).map(({ name }) => name),
  };
  return { metric, mode, epochs, winner: winner ?? null };
}
