import { groups } from 'd3-array';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageMatrix, PageRun } from '../../page-data.ts';
import { Sized } from '../chart/sized.tsx';
import { formatCount, formatRate, formatValue } from '../model/format.ts';
import { CountsTable } from './counts-table.tsx';
import { RunPicker } from './run-picker.tsx';

/** A card of more classes takes the page's width. */
const MOST_IN_ONE_COLUMN = 12;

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
  const { name, step, labels, cells, pairs } = matrix;
  const isWide = typeof cells !== 'string' && labels.length > MOST_IN_ONE_COLUMN;
  return (
    <section class={isWide ? 'card matrix wide' : 'card matrix'}>
      <div class="card-head">
        <h2>{name}</h2>
        {isComparison && (
          <RunPicker of={name} runs={options.map((option) => option.run)} value={run} onChange={setChosen} />
        )}
      </div>
      <p>True classes down, predicted across, at step {formatCount(step)}</p>
      {typeof cells === 'string' ? (
        <img alt={`${labels.length} classes; darker cells hold more of their row`} src={cells} />
      ) : (
        <Sized>{(width) => <CountsTable key={run} labels={labels} counts={cells} width={width} />}</Sized>
      )}
      {pairs.length > 0 && (
        <>
          <h3>Most confused</h3>
          <ol class="pairs">
            {pairs.map(({ truth, predicted, count, share }) => (
              <li>
                <span>
                  <b>{truth}</b> taken for <b>{predicted}</b>
                </span>{' '}
                <span>
                  {formatValue(count)} ({formatRate(100 * share)}%)
                </span>
              </li>
            ))}
          </ol>
        </>
      )}
    </section>
  );
}
