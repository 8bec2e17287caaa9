import type { VNode } from 'preact';
import type { PageRun } from '../../page-data.ts';
import { hasAxis, type XAxis } from '../model/x-axis.ts';
import type { View } from '../view.ts';

const AXES: XAxis[] = ['step', 'epoch', 'time'];

/** The controls of all charts. */
export function Toolbar({ runs, view }: { runs: PageRun[]; view: View }): VNode {
  return (
    <div class="toolbar">
      <div class="choice" role="radiogroup" aria-label="Horizontal axis">
        {AXES.filter((axis) => axis === view.axis || runs.some((run) => hasAxis(run, axis))).map((axis) => (
          <label key={axis}>
            <input
              type="radio"
              name="axis"
              value={axis}
              checked={axis === view.axis}
              onChange={() => view.chooseAxis(axis)}
            />
            {axis}
          </label>
        ))}
      </div>
      <button class="reset" aria-disabled={!view.zoom} onClick={() => view.zoomTo(null)}>
        Reset zoom
      </button>
      <input
        type="search"
        placeholder="Filter"
        aria-label="Filter metrics"
        value={view.filter}
        onInput={({ currentTarget }) => view.set({ filter: currentTarget.value })}
      />
    </div>
  );
}
