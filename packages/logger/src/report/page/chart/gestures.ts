import type { HTMLAttributes } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { fitRange, scaleRange, shiftRange, type Range } from '../model/zoom.ts';
import type { Cursor } from './cursor.ts';
import type { PlotArea } from './plot-area.ts';

/** A shorter drag, in pixels, is a click. */
const SHORTEST_DRAG = 6;
const WHEEL_PIXELS_TO_DOUBLE = 140;

interface Gesture {
  /** The chart as it was when the fingers, or the button, went down. */
  area: PlotArea;
  pointers: Map<number, { from: number; to: number }>;
  selects: boolean;
}

interface GestureTarget {
  area: PlotArea;
  isZoomed: boolean;
  setCursor(cursor: Cursor | null): void;
  setZoom(zoom: Range | null): void;
}

export function pixelOfEvent({ clientX, clientY, currentTarget }: MouseEvent): { x: number; y: number } {
  const box = (currentTarget as Element).getBoundingClientRect();
  return { x: clientX - box.left, y: clientY - box.top };
}

/** Mouse and touch on a chart. `selection` is the stretch of pixels that a drag has covered so far. */
export function useGestures({ area, isZoomed, setCursor, setZoom }: GestureTarget): {
  handlers: HTMLAttributes<HTMLDivElement>;
  selection: Range | null;
} {
  const gesture = useRef<Gesture | null>(null);
  const hasJustSelected = useRef(false);
  const [selection, setSelection] = useState<Range | null>(null);
  const zoomTo = (range: Range): void => setZoom(fitRange(range, area.bounds));

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    hasJustSelected.current = false;
    const pixel = pixelOfEvent(event);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const pointers = gesture.current?.pointers ?? new Map<number, { from: number; to: number }>();
    for (const pointer of pointers.values()) pointer.from = pointer.to;
    pointers.set(event.pointerId, { from: pixel.x, to: pixel.x });
    gesture.current = { area, pointers, selects: event.pointerType === 'mouse' && !event.shiftKey };
    setCursor(pointers.size === 1 ? pixel : null);
  }

  function onPointerMove(event: PointerEvent): void {
    const pixel = pixelOfEvent(event);
    const pointer = gesture.current?.pointers.get(event.pointerId);
    if (!pointer) return setCursor(event.pointerType === 'touch' ? null : pixel);
    pointer.to = pixel.x;
    const { area: before, pointers, selects } = gesture.current!;
    const [first, second] = pointers.values();
    const moved = before.placeAt(pointer.from) - before.placeAt(pointer.to);
    const isDrag = Math.abs(pointer.to - pointer.from) >= SHORTEST_DRAG;
    if (second) return zoomTo(pinchedRange(before, first!, second));
    setCursor(isDrag && (selects || isZoomed) ? null : pixel);
    if (selects) setSelection(isDrag ? [Math.min(pointer.from, pointer.to), Math.max(pointer.from, pointer.to)] : null);
    else if (isZoomed && isDrag) zoomTo(shiftRange(before.range, moved));
  }

  function end(): void {
    gesture.current = null;
    setSelection(null);
  }

  function onPointerUp(event: PointerEvent): void {
    const pointer = gesture.current?.selects && gesture.current.pointers.get(event.pointerId);
    if (pointer && Math.abs(pointer.to - pointer.from) >= SHORTEST_DRAG) {
      const [a, b] = [area.placeAt(pointer.from), area.placeAt(pointer.to)];
      zoomTo([Math.max(Math.min(a, b), area.range[0]), Math.min(Math.max(a, b), area.range[1])]);
      hasJustSelected.current = true;
    }
    end();
  }

  /** A trackpad's pinch comes as a wheel with Ctrl. The wheel alone is left to scroll the page. */
  function onWheel(event: WheelEvent): void {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scaleRange(area.range, 2 ** (event.deltaY / WHEEL_PIXELS_TO_DOUBLE), area.placeAt(pixelOfEvent(event).x)));
  }

  const handlers: HTMLAttributes<HTMLDivElement> = {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onWheel,
    onPointerCancel: () => (end(), setCursor(null)),
    // A finger leaves as it lifts, and what it pointed at must stay to be read.
    onPointerLeave: ({ pointerType }) => pointerType !== 'touch' && setCursor(null),
    // WebKit takes two quick drags from one place for a double click.
    onDblClick: () => hasJustSelected.current || setZoom(null),
  };
  return { handlers, selection };
}

/** Keeps what was between two fingers between them. */
function pinchedRange(before: PlotArea, a: { from: number; to: number }, b: { from: number; to: number }): Range {
  const factor = Math.max(Math.abs(a.from - b.from), SHORTEST_DRAG) / Math.max(Math.abs(a.to - b.to), SHORTEST_DRAG);
  const [was, is] = [before.placeAt((a.from + b.from) / 2), before.placeAt((a.to + b.to) / 2)];
  return shiftRange(scaleRange(before.range, factor, is), was - is);
}
