import { rollups } from 'd3-array';
import type { VNode } from 'preact';
import type { PageData, PageRun } from '../../page-data.ts';
import { formatCount, formatDuration, formatRate, formatTime, plural } from '../model/format.ts';
import { statusOf } from '../model/status.ts';
import { Badge } from './badge.tsx';

export function Header({ data: { title, runs, writtenAt }, now }: { data: PageData; now: number }): VNode {
  const only = runs.length === 1 ? runs[0] : undefined;
  const statuses = runs.filter(({ progress }) => progress).map((run) => statusOf(run, now));
  const groups = rollups(
    statuses,
    (same) => same,
    ({ word }) => word,
  );
  const facts = [...(only ? factsOf(only) : [plural(runs.length, 'run')]), `updated ${formatTime(writtenAt)}`];
  return (
    <header>
      <h1>{title}</h1>
      {groups.map(([word, same]) => (
        <Badge word={only ? word : `${same.length} ${word}`} tone={same[0]!.tone} />
      ))}
      <p>{facts.join(' · ')}</p>
    </header>
  );
}

function factsOf({ lastStep, seconds, speed }: PageRun): string[] {
  if (lastStep === null) return ['no metrics yet'];
  return [
    `step ${formatCount(lastStep)}`,
    seconds && formatDuration(seconds.places.at(-1)!),
    speed && `${formatRate(speed.samples)} samples a second`,
    speed?.tokens && `${formatRate(speed.tokens)} tokens a second`,
  ].filter((fact) => typeof fact === 'string');
}
