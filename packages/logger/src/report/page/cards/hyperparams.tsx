import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PageRun } from '../../page-data.ts';
import { hyperparamColumns } from '../model/hyperparams.ts';

/** Those that all runs share. The others are columns of the table of runs. */
export function Hyperparams({ runs }: { runs: PageRun[] }): VNode | null {
  const shared = useMemo(() => hyperparamColumns(runs).filter(({ differs }) => !differs), [runs]);
  if (shared.length === 0) return null;
  return (
    <section class="card" id="hyperparams">
      <h2>{runs.length > 1 ? 'Hyperparameters of all runs' : 'Hyperparameters'}</h2>
      <table>
        <tbody>
          {shared.map(({ name, values }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{String(values[0])}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
