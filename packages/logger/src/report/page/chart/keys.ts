import { readingsAt, type Reading } from '../model/readings.ts';
import { fitRange, scaleRange, shiftRange, type Range } from '../model/zoom.ts';
import type { Cursor } from './cursor.ts';
import type { PlotArea } from './plot-area.ts';

const ZOOM_FACTORS: Record<string, number> = { '+': 0.5, '=': 0.5, '-': 2, '0': Infinity };
const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const LINE_CHANGES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };
const STRIDE_WITH_SHIFT = 10;

interface KeyEffect {
  cursor?: Cursor | null;
  zoom?: Range | null;
}

/** What a key does to a chart whose cursor is on `current`, or undefined if the key is not the chart's. */
export function effectOfKey(event: KeyboardEvent, area: PlotArea, current: Reading | undefined): KeyEffect | undefined {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  const { range, bounds, traces } = area;
  if (ctrlKey || metaKey || altKey) return undefined;
  if (key === 'Escape') return { cursor: null };
  const place = current ? current.trace.places[current.index]! : (range[0] + range[1]) / 2;
  const factor = ZOOM_FACTORS[key];
  if (factor) return { zoom: factor === Infinity ? null : fitRange(scaleRange(range, factor, place), bounds) };

  const move = MOVES[key];
  if (move) {
    const from = current ?? readingsAt(traces, range[move > 0 ? 0 : 1], range)[0];
    if (!from) return undefined;
    const stride = !current && Number.isFinite(move) ? 0 : move * (shiftKey ? STRIDE_WITH_SHIFT : 1);
    const index = Math.min(Math.max(from.index + stride, 0), from.trace.places.length - 1);
    return moveTo({ trace: from.trace, index }, area);
  }

  const change = LINE_CHANGES[key];
  if (!change || !current) return undefined;
  const readings = readingsAt(traces, place, range);
  const next = readings.findIndex(({ trace }) => trace === current.trace) + change;
  return moveTo(readings.at(next % readings.length)!, area);
}

/** A zoomed chart moves along with the cursor. */
function moveTo({ trace, index }: Reading, { range, bounds }: PlotArea): KeyEffect {
  const cursor = { key: trace.key, step: trace.curve.steps[index]! };
  const place = trace.places[index]!;
  if (place >= range[0] && place <= range[1]) return { cursor };
  const [start, end] = fitRange(shiftRange(range, place - (range[0] + range[1]) / 2), bounds) ?? bounds.whole;
  return { cursor, zoom: [Math.min(start, place), Math.max(end, place)] };
}
