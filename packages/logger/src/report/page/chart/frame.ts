import { linearMap, valueTicks, type Tick } from '../model/scale.ts';
import type { Range } from '../model/zoom.ts';

/** As `.sized` and `.axes` have them in the style. */
export const HEIGHT = 240;
const FONT = '11px system-ui, sans-serif';
/** Keeps dots at the extremes whole. */
export const INSET = 7;

/** The box inside a chart's axes, in pixels, and its value axis. */
export interface Frame {
  width: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
  yOf(value: number): number;
  yTicks: Tick[];
}

let ruler: CanvasRenderingContext2D | undefined;

export function textWidth(text: string): number {
  ruler ??= Object.assign(document.createElement('canvas').getContext('2d')!, { font: FONT });
  return ruler.measureText(text).width;
}

/** The left margin is as wide as the longest label needs. */
export function layOutFrame(width: number, values: Range | null, isLog: boolean): Frame {
  const [top, bottom] = [10, HEIGHT - 22];
  const yTicks = values ? valueTicks(values, 5, isLog) : [];
  const left = Math.ceil(Math.max(16, ...yTicks.map(({ label }) => textWidth(label)))) + 8;
  const yOf = linearMap(values ?? [0, 1], [bottom - INSET, top + INSET], isLog);
  return { width, left, right: width, top, bottom, yOf, yTicks };
}
