import { useState } from 'preact/hooks';
import type { XAxis } from './model/x-axis.ts';
import type { Range } from './model/zoom.ts';

/** What the reader has chosen for the whole page. It refers to runs and metrics by name, so it outlives new data. */
interface Choices {
  axis: XAxis;
  /** In the axis's units. */
  zoom: Range | null;
  /** The metrics of one run, or the runs of a comparison. */
  hidden: ReadonlySet<string>;
  /** The run or metric whose name is being pointed at. */
  highlighted: string | null;
  /** Text that a metric's name must hold. */
  filter: string;
}

export interface View extends Choices {
  set(changes: Partial<Choices>): void;
  toggle(key: string): void;
}

export function useView(): View {
  const initial: Choices = { axis: 'step', zoom: null, hidden: new Set(), highlighted: null, filter: '' };
  const [choices, setChoices] = useState(initial);
  const set = (changes: Partial<Choices>): void => setChoices((earlier) => ({ ...earlier, ...changes }));
  function toggle(key: string): void {
    const hidden = new Set(choices.hidden);
    if (!hidden.delete(key)) hidden.add(key);
    set({ hidden });
  }
  return { ...choices, set, toggle };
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
