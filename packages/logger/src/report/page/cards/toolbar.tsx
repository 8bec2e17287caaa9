import type { VNode } from 'preact';
import type { PageRun } from '../../page-data.ts';
import { convertRange, hasAxis, type XAxis } from '../model/x-axis.ts';
import type { View } from '../view.ts';

const AXES: XAxis[] = ['step', 'epoch', 'time'];

/** The controls of all charts. */
export function Toolbar({ runs, view }: { runs: PageRun[]; view: View }): VNode {
  function chooseAxis(axis: XAxis): void {
    const guide = runs.find((run) => !view.hidden.has(run.name) && hasAxis(run, axis) && hasAxis(run, view.axis));
    view.set({ axis, zoom: view.zoom && guide ? convertRange(guide, view.zoom, view.axis, axis) : null });
  }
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
              onChange={() => chooseAxis(axis)}
            />
            {axis}
          </label>
        ))}
      </div>
      <button class="reset" aria-disabled={!view.zoom} onClick={() => view.set({ zoom: null })}>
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
