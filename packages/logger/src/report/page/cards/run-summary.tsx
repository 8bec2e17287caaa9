import type { VNode } from 'preact';
import type { PageBest, PageData, PageRun } from '../../page-data.ts';
import { formatCount, formatValue } from '../model/format.ts';
import { metricNames } from '../model/plan-charts.ts';
import { explainStatus, statusOf } from '../model/status.ts';
import { matchesFilter, type View } from '../view.ts';

/** What one run's page opens with: how it ended, its best result and its latest values. */
export function RunSummary({ run, data, now, view }: { run: PageRun; data: PageData; now: number; view: View }): VNode {
  const explanation = explainStatus(run, data, now);
  const curves = new Map(run.curves.map((curve) => [curve.name, curve]));
  return (
    <>
      {explanation && <p class={`ending ${statusOf(run, now).tone}`}>{explanation}</p>}
      {run.best && <Best {...run.best} />}
      {run.progress?.weights && <p class="weights">{run.progress.weights}</p>}
      <dl class="tiles" aria-label="Latest values">
        {metricNames([run])
          .filter((name) => matchesFilter(view, name))
          .map((name) => {
            const { lastValue, lastStep } = curves.get(name)!;
            return (
              <div key={name}>
                <dt>{name}</dt>
                <dd title={`${lastValue} at step ${formatCount(lastStep)}`}>{formatValue(Number(lastValue))}</dd>
              </div>
            );
          })}
      </dl>
    </>
  );
}

function Best({ metric, value, step, epoch, checkpoint }: PageBest): VNode {
  return (
    <p class="best-result">
      <span>
        Best {metric} <b>{formatValue(value)}</b>
        {epoch !== undefined && (
          <>
            {' in '}
            <b>epoch {epoch}</b>
          </>
        )}
        , at step {formatCount(step)}
      </span>{' '}
      {checkpoint && <code>{checkpoint}</code>}
    </p>
  );
}
