import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { PageData } from '../../page-data.ts';
import { Scatter, type Trial } from '../chart/scatter.tsx';
import { Sized } from '../chart/sized.tsx';
import { runColor } from '../model/colors.ts';
import { plural } from '../model/format.ts';
import { hyperparamColumns } from '../model/hyperparams.ts';
import { metricNames } from '../model/plan-charts.ts';
import { statusOf } from '../model/status.ts';
import { defaultMetric, findBest, resultOf, usualResult, type Result } from '../model/sweep.ts';
import type { View } from '../view.ts';

/** A plot of the result against each hyperparameter that differs between the runs. */
export function Sweep({ data, now, view }: { data: PageData; now: number; view: View }): VNode | null {
  const { runs, ranking } = data;
  const [choice, setChoice] = useState<Result>();
  const varied = useMemo(() => hyperparamColumns(runs).filter(({ differs }) => differs), [runs]);
  const metrics = useMemo(() => [...new Set([...(ranking ? [ranking.metric] : []), ...metricNames(runs)])], [runs]);
  const metric = useMemo(() => defaultMetric(data), [runs]);
  if (metric === undefined || varied.length === 0) return null;
  const result = choice ?? usualResult(data, metric);
  const summaries = [...(result.metric === ranking?.metric ? ['score'] : []), 'lowest', 'highest', 'latest'];

  const shown = runs
    .map((run, row) => {
      const status = statusOf(run, now).word;
      const isFinished = ['success', 'diverged', 'unknown'].includes(status);
      return { row, name: run.name, color: runColor(run.serial), status, isFinished, result: resultOf(run, result) };
    })
    .filter(({ name }) => !view.hidden.has(name));
  const scored = shown.filter((run) => Number.isFinite(run.result));
  const finished = scored.filter(({ isFinished }) => isFinished).map(({ row }) => runs[row]!);
  const best = findBest(data, finished, result);

  return (
    <section class="card" id="sweep">
      <div class="card-head">
        <h2>Hyperparameters against the result</h2>
        <select
          aria-label="Which value is the result"
          value={result.summary}
          onChange={(event) => setChoice({ ...result, summary: event.currentTarget.value as Result['summary'] })}
        >
          {summaries.map((summary) => (
            <option value={summary}>{summary}</option>
          ))}
        </select>
        <select
          aria-label="The result's metric"
          value={result.metric}
          onChange={(event) => setChoice(usualResult(data, event.currentTarget.value))}
        >
          {metrics.map((metric) => (
            <option value={metric}>{metric}</option>
          ))}
        </select>
      </div>
      <p>
        A hollow dot is a run that did not finish.{' '}
        {result.summary === 'score' ? 'The winner' : 'Of the others, the best by this value'} has a ring.
      </p>
      {scored.length < shown.length && (
        <p class="note">Not drawn: {plural(shown.length - scored.length, 'run')} with no finite result</p>
      )}
      <div class="scatters">
        {varied.map(({ name, values }) => {
          const trials = scored.map((run): Trial => ({
            ...run,
            setting: values[run.row]!,
            isBest: best.includes(run.name),
          }));
          const placed = trials.filter(({ setting }) => setting !== undefined);
          return (
            <figure key={name} aria-label={name}>
              <Sized>
                {(width) =>
                  placed.length > 0 && (
                    <Scatter name={name} trials={placed} highlighted={view.highlighted} width={width} />
                  )
                }
              </Sized>
              <figcaption>
                {name}
                {placed.length < trials.length && ` (not set in ${plural(trials.length - placed.length, 'run')})`}
              </figcaption>
            </figure>
          );
        })}
      </div>
    </section>
  );
}
