export type Range = readonly [start: number, end: number];

/** How far a chart can be zoomed, in the units of its axis. */
export interface ZoomBounds {
  whole: Range;
  narrowest: number;
}

/** The nearest range that the bounds allow, or null for all of it, which then grows with the run. */
export function fitRange([start, end]: Range, { whole, narrowest }: ZoomBounds): Range | null {
  const width = Math.max(end - start, narrowest);
  if (!(width < (whole[1] - whole[0]) * 0.999)) return null;
  const from = Math.min(Math.max((start + end - width) / 2, whole[0]), whole[1] - width);
  return [from, from + width];
}

/** Multiplies the width, and keeps `anchor` where it is on the screen. */
export function scaleRange([start, end]: Range, factor: number, anchor: number): Range {
  return [anchor + (start - anchor) * factor, anchor + (end - anchor) * factor];
}

export function shiftRange([start, end]: Range, by: number): Range {
  return [start + by, end + by];
}

/** Whether a range reaches the right edge, within what a hand can aim at. */
export function isAtEnd([start, end]: Range, { whole }: ZoomBounds): boolean {
  return whole[1] - end <= 0.03 * (end - start);
}
