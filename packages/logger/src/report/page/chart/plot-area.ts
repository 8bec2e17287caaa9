import { linearMap } from '../model/scale.ts';
import { valueRange, zoomBounds, type Trace } from '../model/traces.ts';
import type { XAxis } from '../model/x-axis.ts';
import type { Range, ZoomBounds } from '../model/zoom.ts';
import { INSET, layOutFrame, type Frame } from './frame.ts';

/** What a chart of curves shows, and where. */
export interface PlotArea extends Frame {
  traces: Trace[];
  axis: XAxis;
  range: Range;
  bounds: ZoomBounds;
  xOf(place: number): number;
  placeAt(x: number): number;
}

export function layOutPlot(traces: Trace[], axis: XAxis, zoom: Range | null, isLog: boolean, width: number): PlotArea {
  const bounds = zoomBounds(traces, axis);
  const range = zoom ?? bounds.whole;
  const frame = layOutFrame(width, valueRange(traces, range, isLog), isLog);
  const pixels: Range = [frame.left + INSET, frame.right - INSET];
  return { ...frame, traces, axis, range, bounds, xOf: linearMap(range, pixels), placeAt: linearMap(pixels, range) };
}
