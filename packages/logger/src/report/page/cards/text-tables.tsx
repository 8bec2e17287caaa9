import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageRun } from '../../page-data.ts';
import { formatCount } from '../model/format.ts';
import { RunPicker } from './run-picker.tsx';

/** A card for each name. It shows one run and one step at a time, at first the latest. */
export function TextTables({ runs, isComparison }: { runs: PageRun[]; isComparison: boolean }): VNode {
  const names = new Set(runs.flatMap(({ tables }) => tables.map(({ name }) => name)));
  return (
    <>
      {[...names].map((name) => (
        <TableCard
          key={name}
          name={name}
          runs={runs.filter(({ tables }) => tables.some((table) => table.name === name))}
          isComparison={isComparison}
        />
      ))}
    </>
  );
}

function TableCard({ name, runs, isComparison }: { name: string; runs: PageRun[]; isComparison: boolean }): VNode {
  const [chosenRun, setChosenRun] = useState<string>();
  const [chosenStep, setChosenStep] = useState<number>();
  const run = runs.find((candidate) => candidate.name === chosenRun) ?? runs[0]!;
  const series = run.tables.filter((table) => table.name === name);
  const { step, columns, rows } = series.find((table) => table.step === chosenStep) ?? series.at(-1)!;
  // Choosing the latest step goes back to following the run.
  const choose = (wanted: number): void => setChosenStep(wanted === series.at(-1)!.step ? undefined : wanted);
  return (
    <section class="card texts">
      <div class="card-head">
        <h2>{name}</h2>
        {isComparison && (
          <RunPicker of={name} runs={runs.map((one) => one.name)} value={run.name} onChange={setChosenRun} />
        )}
        <select
          aria-label={`The step of ${name}`}
          value={step}
          onChange={(event) => choose(Number(event.currentTarget.value))}
        >
          {series.map((table) => (
            <option key={table.step} value={table.step}>
              step {formatCount(table.step)}
            </option>
          ))}
        </select>
      </div>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col">{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell, i) => (
                <td data-title={columns[i]} dir="auto">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
