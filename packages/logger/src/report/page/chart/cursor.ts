import { readingsAt, type Reading } from '../model/readings.ts';
import type { PlotArea } from './plot-area.ts';

/** A pointer is at a pixel. The keyboard is on a line's point, and stays on it through a zoom or new data. */
export type Cursor = { x: number; y: number } | { key: string; step: number };

/** Each line's point at the cursor, the nearest first. */
export function readingsOf(area: PlotArea, cursor: Cursor | null): Reading[] {
  if (!cursor) return [];
  if ('key' in cursor) {
    const own = keyboardReading(area, cursor);
    if (!own) return [];
    const others = area.traces.filter((trace) => trace !== own.trace);
    const { x, y } = pixelOf(area, own);
    return [own, ...byDistance(area, readingsAt(others, own.trace.places[own.index]!, area.range), x, y)];
  }
  return byDistance(area, readingsAt(area.traces, area.placeAt(cursor.x), area.range), cursor.x, cursor.y);
}

export function pixelOf(area: PlotArea, { trace, index }: Reading): { x: number; y: number } {
  return { x: area.xOf(trace.places[index]!), y: area.yOf(trace.curve.values[index]!) };
}

function keyboardReading(
  { traces, range }: PlotArea,
  { key, step }: { key: string; step: number },
): Reading | undefined {
  const trace = traces.find((candidate) => candidate.key === key);
  const index = trace?.curve.steps.findIndex((candidate) => candidate >= step) ?? -1;
  if (!trace || index < 0) return undefined;
  const place = trace.places[index]!;
  return place >= range[0] && place <= range[1] ? { trace, index } : readingsAt([trace], place, range)[0];
}

function byDistance(area: PlotArea, readings: Reading[], x: number, y: number): Reading[] {
  function distance(reading: Reading): number {
    const pixel = pixelOf(area, reading);
    const rise = pixel.y - y;
    return Math.hypot(pixel.x - x, Number.isFinite(rise) ? rise : area.bottom);
  }
  return readings.sort((a, b) => distance(a) - distance(b));
}
