import { useEffect, useMemo, useState } from 'preact/hooks';
import type { PageRun } from '../page-data.ts';
import { convertRange, hasAxis, placeOf, type XAxis } from './model/x-axis.ts';
import { shiftRange, type Range } from './model/zoom.ts';

/** All files on a disk may share one storage. */
const STORAGE_KEY = `x-train-report:${location.pathname}`;

/** What the reader has chosen for the whole page. It refers to runs and metrics by name, so it outlives new data. */
interface Choices {
  axis: XAxis;
  /** In the axis's units. */
  zoom: Range | null;
  /** For a zoom at the right edge, which moves on with the runs: where they ended when it was made. */
  followsFrom: number | null;
  /** The metrics of one run, or the runs of a comparison. */
  hidden: ReadonlySet<string>;
  /** The run or metric whose name is being pointed at. */
  highlighted: string | null;
  /** Text that a metric's name must hold. */
  filter: string;
  /** The column that the runs are sorted by. */
  order: { id: string; isDescending: boolean } | null;
  /** By the chart's title. */
  logScales: [string, boolean][];
}

export interface View extends Choices {
  set(changes: Partial<Choices>): void;
  toggle(key: string): void;
  zoomTo(range: Range | null, follows?: boolean): void;
  chooseAxis(axis: XAxis): void;
}

export function useView(runs: readonly PageRun[]): View {
  const [choices, setChoices] = useState(recall);
  useEffect(() => remember(choices), [choices]);
  const set = (changes: Partial<Choices>): void => setChoices((earlier) => ({ ...earlier, ...changes }));

  const end = endOf(runs, choices.axis);
  const moved = end - (choices.followsFrom ?? end);
  const zoom = useMemo(() => choices.zoom && shiftRange(choices.zoom, moved), [choices.zoom, moved]);

  function toggle(key: string): void {
    const hidden = new Set(choices.hidden);
    if (!hidden.delete(key)) hidden.add(key);
    set({ hidden });
  }
  function chooseAxis(axis: XAxis): void {
    const guide = runs.find((run) => !choices.hidden.has(run.name) && hasAxis(run, axis) && hasAxis(run, choices.axis));
    const followsFrom = choices.followsFrom === null ? null : endOf(runs, axis);
    set({ axis, zoom: zoom && guide ? convertRange(guide, zoom, choices.axis, axis) : null, followsFrom });
  }
  const zoomTo: View['zoomTo'] = (range, follows) => set({ zoom: range, followsFrom: follows ? end : null });
  return { ...choices, zoom, set, toggle, zoomTo, chooseAxis };
}

function endOf(runs: readonly PageRun[], axis: XAxis): number {
  return Math.max(0, ...runs.map((run) => (hasAxis(run, axis) ? placeOf(run, axis, run.lastStep ?? 0) : 0)));
}

/** The choices from before a reload. A page that is denied storage starts afresh. */
function recall(): Choices {
  const initial = { axis: 'step', zoom: null, followsFrom: null, filter: '', order: null, logScales: [] };
  let kept;
  try {
    kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}');
  } catch {
    kept = {};
  }
  return { ...initial, ...kept, hidden: new Set(kept.hidden), highlighted: null };
}

function remember(choices: Choices): void {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...choices, hidden: [...choices.hidden] }));
  } catch {
    // The choices then last until the next reload.
  }
}

export function matchesFilter({ filter }: View, name: string): boolean {
  return name.toLowerCase().includes(filter.trim().toLowerCase());
}

/** Handlers that make a line stand out while a mouse is on its name. */
export function highlighting(view: View, key: string): Record<string, (event: PointerEvent) => void> {
  return {
    onPointerEnter: ({ pointerType }) => pointerType === 'mouse' && view.set({ highlighted: key }),
    onPointerLeave: () => view.set({ highlighted: null }),
  };
}
