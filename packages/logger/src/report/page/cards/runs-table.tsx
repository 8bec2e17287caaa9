import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { PageData } from '../../page-data.ts';
import { runColor } from '../model/colors.ts';
import { planColumns } from '../model/columns.ts';
import { plural } from '../model/format.ts';
import { explainStatus, statusOf } from '../model/status.ts';
import { highlighting, matchesFilter, type View } from '../view.ts';
import { Badge } from './badge.tsx';

const FIRST_COLUMNS = 40;

/** A row for each run of a comparison. It sorts and hides runs on the whole page. */
export function RunsTable({ data, now, view }: { data: PageData; now: number; view: View }): VNode {
  const { runs } = data;
  const { order } = view;
  const [showsAll, setShowsAll] = useState(false);
  const planned = useMemo(() => planColumns(runs), [runs]);
  const wanted = planned.filter(({ kind, title }) => kind !== 'metric' || matchesFilter(view, title));
  const columns = showsAll ? wanted : wanted.slice(0, FIRST_COLUMNS);
  const statuses = runs.map((run) => statusOf(run, now));
  const names = runs.map(({ name }) => name);
  const headings = [{ id: 'run', title: 'Run' }, { id: 'status', title: 'Status' }, ...columns];
  const shownCount = names.filter((name) => !view.hidden.has(name)).length;

  return (
    <section class="card" id="runs">
      <div class="card-head">
        <h2>Runs</h2>
        {columns.length < wanted.length && (
          <button onClick={() => setShowsAll(true)}>
            Show {plural(wanted.length - columns.length, 'more column')}
          </button>
        )}
        <label>
          <input
            type="checkbox"
            checked={shownCount === runs.length}
            indeterminate={shownCount > 0 && shownCount < runs.length}
            onChange={() => view.set({ hidden: new Set(shownCount === runs.length ? names : []) })}
          />{' '}
          show all
        </label>
      </div>
      <p>Hyperparameters that differ are in blue, and metrics are the latest values. Choose a heading to sort by it.</p>
      <div class="scroller" tabIndex={0} role="group" aria-label="Runs">
        <table>
          <thead>
            <tr>
              {headings.map(({ id, title }) => (
                <th
                  key={id}
                  scope="col"
                  aria-sort={order?.id !== id ? undefined : order.isDescending ? 'descending' : 'ascending'}
                >
                  <button
                    onClick={() => view.set({ order: { id, isDescending: order?.id === id && !order.isDescending } })}
                  >
                    {title}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.map(({ name, serial }, row) => {
              const explanation = explainStatus(runs[row]!, data, now);
              const badge = <Badge {...statuses[row]!} />;
              return (
                <tr key={name} class={view.hidden.has(name) ? 'hidden-run' : undefined} {...highlighting(view, name)}>
                  <th scope="row">
                    <label>
                      <input
                        type="checkbox"
                        checked={!view.hidden.has(name)}
                        onChange={() => view.toggle(name)}
                        onFocus={({ currentTarget }) =>
                          currentTarget.matches(':focus-visible') && view.set({ highlighted: name })
                        }
                        onBlur={() => view.set({ highlighted: null })}
                      />
                      <i class="swatch" style={{ color: runColor(serial) }} />
                      {name}
                    </label>
                  </th>
                  <td class="run-status">
                    {explanation ? (
                      <details>
                        <summary title={explanation}>{badge}</summary>
                        <p>{explanation}</p>
                      </details>
                    ) : (
                      badge
                    )}
                  </td>
                  {columns.map(({ id, kind, title, values, text }) => (
                    <td key={id} class={kind} data-title={title} title={values[row]?.toString()}>
                      {text(row)}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </section>
  );
}
