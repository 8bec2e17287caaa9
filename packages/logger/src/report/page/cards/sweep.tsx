import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { PageRun } from '../../page-data.ts';
import { Scatter, type Trial } from '../chart/scatter.tsx';
import { Sized } from '../chart/sized.tsx';
import { runColor } from '../model/colors.ts';
import { plural } from '../model/format.ts';
import { hyperparamColumns } from '../model/hyperparams.ts';
import { metricNames } from '../model/plan-charts.ts';
import { statusOf } from '../model/status.ts';
import { defaultResult, resultOf, SUMMARIES, type Result } from '../model/sweep.ts';
import type { View } from '../view.ts';

/** A plot of the result against each hyperparameter that differs between the runs. */
export function Sweep({ runs, now, view }: { runs: PageRun[]; now: number; view: View }): VNode | null {
  const [choice, setChoice] = useState<Result>();
  const varied = useMemo(() => hyperparamColumns(runs).filter(({ differs }) => differs), [runs]);
  const metrics = useMemo(() => metricNames(runs), [runs]);
  const usual = useMemo(() => defaultResult(runs), [runs]);
  const result = choice ?? usual;
  if (!result || varied.length === 0) return null;

  const shown = runs
    .map((run, row) => ({
      row,
      name: run.name,
      color: runColor(row),
      status: statusOf(run, now).word,
      result: resultOf(run, result),
    }))
    .filter(({ name }) => !view.hidden.has(name));
  const scored = shown.filter((run) => Number.isFinite(run.result));
  const results = scored.map((run) => run.result);
  const best = { lowest: Math.min(...results), highest: Math.max(...results), latest: NaN }[result.summary];

  return (
    <section class="card" id="sweep">
      <div class="card-head">
        <h2>Hyperparameters against the result</h2>
        <select
          aria-label="Which value is the result"
          value={result.summary}
          onChange={(event) => setChoice({ ...result, summary: event.currentTarget.value as Result['summary'] })}
        >
          {SUMMARIES.map((summary) => (
            <option value={summary}>{summary}</option>
          ))}
        </select>
        <select
          aria-label="The result's metric"
          value={result.metric}
          onChange={(event) => setChoice({ ...result, metric: event.currentTarget.value })}
        >
          {metrics.map((metric) => (
            <option value={metric}>{metric}</option>
          ))}
        </select>
      </div>
      <p>A hollow dot is a run that did not finish. The best has a ring.</p>
      {scored.length < shown.length && (
        <p class="note">Not drawn: {plural(shown.length - scored.length, 'run')} with no finite result</p>
      )}
      <div class="scatters">
        {varied.map(({ name, values }) => {
          const trials = scored.map((run): Trial => ({
            ...run,
            setting: values[run.row]!,
            isBest: run.result === best,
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
