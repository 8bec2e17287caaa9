import type { PageData, PageRun } from '../../page-data.ts';
import { formatCount, formatDuration, formatTime, formatValue } from './format.ts';

/** A run is silent once it has missed this many beats, and at least this long. */
const MISSED_BEATS = 4;
const SHORTEST_SILENCE_MS = 5000;

type Tone = 'good' | 'busy' | 'warning' | 'bad' | 'plain';

const TONES = new Map<string, Tone>([
  ['success', 'good'],
  ['running', 'busy'],
  ['aborted', 'warning'],
  ['silent', 'warning'],
  ['diverged', 'bad'],
  ['pruned', 'plain'],
  ['exited', 'plain'],
  ['unknown', 'plain'],
]);

export interface Status {
  word: string;
  tone: Tone;
}

export function statusOf({ progress, divergence }: PageRun, now: number): Status {
  let word = progress?.status ?? 'unknown';
  const patience = Math.max(MISSED_BEATS * (progress?.nextWithinMs ?? 0), SHORTEST_SILENCE_MS);
  if (word === 'running' && now - progress!.heardAt > patience) word = 'silent';
  if (word === 'success' && divergence) word = 'diverged';
  return { word, tone: TONES.get(word) ?? 'bad' };
}

/** Why the run is not going on, if there is more to say than that it finished. */
export function explainStatus(run: PageRun, { refreshMs, writtenAt }: PageData, now: number): string | undefined {
  const { progress, lastStep } = run;
  if (!progress) return undefined;
  const { word } = statusOf(run, now);
  const step = progress.endStep ?? lastStep;
  const where = step === null ? 'before its first step' : `at step ${formatCount(step)}`;
  if (word === 'silent') {
    const ago = formatDuration((now - progress.heardAt) / 1000);
    const cause =
      refreshMs === null && statusOf(run, writtenAt).word === 'running'
        ? 'It was running when this page was made, and the page is not updated.'
        : 'Its process may have been killed, or be stuck.';
    return `Nothing has been heard since ${formatTime(progress.heardAt)} (${ago} ago), ${where}. ${cause}`;
  }
  if (word === 'diverged')
    return `Ended ${where}. ${describeDivergence(run.divergence!)} ${progress.reason ?? ''}`.trim();
  if (progress.reason) return `Ended ${where}. ${progress.reason}`;
  return word === 'running' || word === 'success' ? undefined : `Ended ${where}.`;
}

function describeDivergence({ metric, first, highest, last }: NonNullable<PageRun['divergence']>): string {
  const [from, peak, to] = [first, highest, last ?? NaN].map((value) => formatValue(value, 3));
  const end = last === null ? 'ended as NaN or infinite' : `ended near ${to}`;
  return `${metric} began at ${from}, rose as high as ${peak} and ${end}. Try a lower learning rate.`;
}
