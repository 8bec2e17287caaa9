import type { VNode } from 'preact';
import type { PageRanking } from '../../page-data.ts';
import { formatValue, plural } from '../model/format.ts';

/** What a sweep's page opens with: the trial that the sweep chose, and by which rule. */
export function Winner({ metric, mode, epochs, winner }: PageRanking): VNode {
  if (!winner) return <p class="ending bad">No winner: no trial trained to the end.</p>;
  return (
    <section class="card" id="winner">
      <h2>Winner: {winner.name}</h2>
      <p class="settings">{winner.params.map(([name, value]) => `${name} = ${value}`).join(', ')}</p>
      <p>
        It has the {mode === 'min' ? 'lowest' : 'highest'} {metric}
        {winner.score !== null && `, ${formatValue(winner.score)},`} of the trials that trained for all{' '}
        {plural(epochs, 'epoch')}. A score is that of the weights that a trial hands back.
      </p>
      {winner.checkpoint && <code>{winner.checkpoint}</code>}
    </section>
  );
}
