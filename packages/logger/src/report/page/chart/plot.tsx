import type { VNode } from 'preact';
import { useId, useMemo, useState } from 'preact/hooks';
import type { Chart } from '../model/plan-charts.ts';
import { describeReading } from '../model/readings.ts';
import { axisTicks } from '../model/scale.ts';
import { toTraces } from '../model/traces.ts';
import { isAtEnd, type Range } from '../model/zoom.ts';
import type { View } from '../view.ts';
import { Axes } from './axes.tsx';
import { pixelOf, readingsOf, type Cursor } from './cursor.ts';
import { Curve, Curves } from './curves.tsx';
import { HEIGHT } from './frame.ts';
import { useGestures } from './gestures.ts';
import { effectOfKey } from './keys.ts';
import { Marks } from './marks.tsx';
import { layOutPlot } from './plot-area.ts';
import { Readout } from './readout.tsx';

const MOST_READINGS = 4;
const PIXELS_PER_TICK = 70;

export function Plot({
  chart,
  view,
  isLog,
  width,
}: {
  chart: Chart;
  view: View;
  isLog: boolean;
  width: number;
}): VNode {
  const { axis, zoom, hidden } = view;
  const clip = useId();
  const [cursor, setCursor] = useState<Cursor | null>(null);
  const traces = useMemo(
    () =>
      toTraces(
        chart.lines.filter(({ key }) => !hidden.has(key)),
        axis,
        zoom,
      ),
    [chart, hidden, axis, zoom],
  );
  const area = useMemo(() => layOutPlot(traces, axis, zoom, isLog, width), [traces, isLog, width]);
  const setZoom = (range: Range | null): void => view.zoomTo(range, range !== null && isAtEnd(range, area.bounds));
  const { handlers, selection } = useGestures({
    area,
    isZoomed: zoom !== null,
    setCursor,
    setZoom,
  });

  // The curves have a layer of their own, which a moving cursor neither builds nor paints again.
  const drawing = useMemo(() => {
    const ticks = axisTicks(area.range, (area.right - area.left) / PIXELS_PER_TICK, axis);
    return (
      <svg class="drawing" width={width} height={HEIGHT}>
        <clipPath id={clip}>
          <rect
            x={area.left}
            y={area.top}
            width={Math.max(area.right - area.left, 0)}
            height={area.bottom - area.top}
          />
        </clipPath>
        <Axes frame={area} xTicks={ticks.map(({ value, label }) => ({ value: area.xOf(value), label }))} />
        <g clip-path={`url(#${clip})`}>
          <Curves area={area} />
        </g>
        <Marks area={area} isComparison={chart.isComparison} />
      </svg>
    );
  }, [area]);

  const readings = readingsOf(area, cursor);
  const [nearest] = readings;
  const shown = readings.slice(0, MOST_READINGS);
  const pixels = shown.map((reading) => ({ ...pixelOf(area, reading), color: reading.trace.color }));
  const raised = traces.find(({ key }) => key === (view.highlighted ?? (chart.isComparison && nearest?.trace.key)));
  const isOnKeys = cursor !== null && 'key' in cursor;
  // One run's rows keep their order, or they would jump about under a moving pointer.
  if (!chart.isComparison && !isOnKeys) shown.sort((a, b) => traces.indexOf(a.trace) - traces.indexOf(b.trace));
  const cursorX = cursor && 'x' in cursor ? cursor.x : (pixels[0]?.x ?? 0);

  function onKeyDown(event: KeyboardEvent): void {
    const effect = effectOfKey(event, area, nearest);
    if (!effect) return;
    event.preventDefault();
    if (effect.cursor !== undefined) setCursor(effect.cursor);
    if (effect.zoom !== undefined) setZoom(effect.zoom);
  }

  return (
    <div
      class={raised ? 'plot dimmed' : 'plot'}
      role="application"
      aria-label={`${chart.title} by ${axis}`}
      aria-describedby="hint"
      tabIndex={0}
      onKeyDown={onKeyDown}
      onBlur={() => setCursor(null)}
      {...handlers}
    >
      {drawing}
      <svg class="overlay" width={width} height={HEIGHT}>
        <g clip-path={`url(#${clip})`}>
          {raised && <Curve area={area} trace={raised} isDetailed />}
          {selection && <rect class="selection" x={selection[0]} width={selection[1] - selection[0]} height={HEIGHT} />}
          {pixels.map(
            ({ x, y, color }) => Number.isFinite(y) && <circle class="pin" cx={x} cy={y} r="4" style={{ color }} />,
          )}
        </g>
      </svg>
      <Readout
        isOnLeft={cursorX > (area.left + area.right) / 2}
        rows={shown.map((reading) => ({
          ...reading.trace,
          ...describeReading(reading, !chart.isComparison || reading === nearest),
        }))}
      />
    </div>
  );
}
