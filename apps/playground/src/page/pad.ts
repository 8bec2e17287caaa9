import { SIDE } from '../messages.ts';

type Stroke = [x: number, y: number][];

/** Each pixel of the data set is the share of ink in a block of 4 × 4, of a digit that fills the height. */
const BLOCK = 4;
const FINE = SIDE * BLOCK;
const PEN = 5;
const WIDEST = 17;

function paint(context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D, strokes: Stroke[]): void {
  Object.assign(context, { lineCap: 'round', lineJoin: 'round' });
  context.beginPath();
  for (const stroke of strokes) {
    context.moveTo(...stroke[0]!);
    // A line of no length would not show.
    for (const [x, y] of stroke) context.lineTo(x + 0.01, y);
  }
  context.stroke();
}

/** Draws the strokes again at the size and with the pen of the data set, wherever they were on the pad. */
function toPixels(strokes: Stroke[]): Float32Array {
  const [across, down] = [0, 1].map((axis) => {
    const values = strokes.flat().map((point) => point[axis]!);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, size: Math.max(1, most - least) };
  });
  const scaleY = (FINE - PEN) / down!.size;
  const scaleX = Math.min(scaleY * 1.2, WIDEST / across!.size);
  const fit = ([x, y]: Stroke[0]): Stroke[0] => [
    FINE / 2 + (x - across!.middle) * scaleX,
    FINE / 2 + (y - down!.middle) * scaleY,
  ];
  const context = Object.assign(new OffscreenCanvas(FINE, FINE).getContext('2d')!, { lineWidth: PEN });
  paint(
    context,
    strokes.map((stroke) => stroke.map(fit)),
  );
  const { data } = context.getImageData(0, 0, FINE, FINE);
  const pixels = new Float32Array(SIDE * SIDE);
  for (let index = 0; index < FINE * FINE; index++) {
    const [row, column] = [Math.floor(index / FINE / BLOCK), Math.floor((index % FINE) / BLOCK)];
    pixels[row * SIDE + column]! += data[4 * index + 3]! / 255 / BLOCK ** 2;
  }
  return pixels;
}

/** Lets a mouse, a finger or a pen draw on `canvas`, and gives the function that wipes it. */
export function attachPad(canvas: HTMLCanvasElement, onStroke: (pixels: Float32Array) => void): () => void {
  const context = canvas.getContext('2d')!;
  let strokes: Stroke[] = [];
  const redraw = (): void => {
    context.reset();
    paint(
      Object.assign(context, { lineWidth: canvas.width / 16, strokeStyle: getComputedStyle(canvas).color }),
      strokes,
    );
  };
  const extend = ({ offsetX, offsetY }: PointerEvent): void => {
    const scale = canvas.width / canvas.clientWidth;
    strokes.at(-1)?.push([offsetX * scale, offsetY * scale]);
    redraw();
  };
  matchMedia('(prefers-color-scheme: dark)').onchange = redraw;
  /** One pointer draws at a time, so that a second finger or a palm does not join its stroke. */
  let drawer: number | undefined;
  canvas.onpointerdown = (event) => {
    if (drawer !== undefined || event.button !== 0) return;
    canvas.setPointerCapture((drawer = event.pointerId));
    strokes.push([]);
    extend(event);
  };
  canvas.onpointermove = (event) => event.pointerId === drawer && extend(event);
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => {
    if (pointerId !== drawer) return;
    drawer = undefined;
    if (strokes.length > 0) onStroke(toPixels(strokes));
  };
  // A phone would take a quick stroke for a fling, and spend the next tap on stopping that.
  canvas.addEventListener('touchstart', (event) => event.preventDefault(), { passive: false });
  return () => ((strokes = []), redraw());
}
