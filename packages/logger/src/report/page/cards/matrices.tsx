import { groups, sum } from 'd3-array';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageMatrix, PageRun } from '../../page-data.ts';
import { formatCount, formatValue } from '../model/format.ts';

interface RunMatrix {
  run: string;
  matrix: PageMatrix;
}

/** A card for each name. In a comparison it shows one run at a time. */
export function Matrices({ runs, isComparison }: { runs: PageRun[]; isComparison: boolean }): VNode {
  const all = runs.flatMap(({ name, matrices }) => matrices.map((matrix) => ({ run: name, matrix })));
  return (
    <>
      {groups(all, ({ matrix }) => matrix.name).map(([name, options]) => (
        <MatrixCard key={name} options={options} isComparison={isComparison} />
      ))}
    </>
  );
}

function MatrixCard({ options, isComparison }: { options: RunMatrix[]; isComparison: boolean }): VNode {
  const [chosen, setChosen] = useState<string>();
  const { run, matrix } = options.find((option) => option.run === chosen) ?? options[0]!;
  const { name, step, labels, cells } = matrix;
  return (
    <section class="card matrix">
      <div class="card-head">
        <h2>{name}</h2>
        {isComparison && (
          <select
            aria-label={`The run of ${name}`}
            value={run}
            onChange={(event) => setChosen(event.currentTarget.value)}
          >
            {options.map((option) => (
              <option value={option.run}>{option.run}</option>
            ))}
          </select>
        )}
      </div>
      <p>True classes down, predicted across, at step {formatCount(step)}</p>
      {typeof cells === 'string' ? (
        <img alt={`${labels.length} classes; darker cells hold more of their row`} src={cells} />
      ) : (
        <div class="scroller" tabIndex={0} role="group" aria-label={name}>
          <CountsTable labels={labels} counts={cells} />
        </div>
      )}
    </section>
  );
}

function CountsTable({ labels, counts }: { labels: string[]; counts: number[][] }): VNode {
  return (
    <table class={labels.some(({ length }) => length > 3) ? 'long-labels' : undefined}>
      <thead>
        <tr>
          <td />
          {labels.map((label) => (
            <th scope="col">
              <span>{label}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {counts.map((row, index) => (
          <tr>
            <th scope="row">{labels[index]}</th>
            {row.map((count) => {
              // The root makes a few mistakes visible beside a full diagonal.
              const shade = count > 0 ? Math.sqrt(count / sum(row)) : 0;
              return (
                <td
                  class={shade > 0.75 ? 'full' : shade > 0 ? undefined : 'empty'}
                  style={{ '--shade': shade.toFixed(2) }}
                >
                  {formatValue(count)}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
