import { EPOCHS, type Point } from '../messages.ts';

const [LEFT, RIGHT, TOP, BOTTOM] = [46, 10, 10, 22];

/** Draws a curve over the epochs, on an axis from the first of `ticks` to the last. */
export function drawChart(svg: Element, points: Point[], ticks: number[], label: (value: number) => string): void {
  const { width, height } = svg.getBoundingClientRect();
  const [low, high] = [ticks[0]!, ticks.at(-1)!];
  const x = (epoch: number): number => LEFT + (epoch / EPOCHS) * (width - LEFT - RIGHT);
  const y = (value: number): number => TOP + ((high - value) / (high - low)) * (height - TOP - BOTTOM);
  const epochs = Array.from({ length: EPOCHS / 2 + 1 }, (_, index) => 2 * index);
  const dots = points.length <= EPOCHS ? points : [];
  svg.innerHTML = [
    ...ticks.map((tick) => `<line x1="${x(0)}" x2="${x(EPOCHS)}" y1="${y(tick)}" y2="${y(tick)}" />`),
    ...ticks.map((tick) => `<text x="${LEFT - 8}" y="${y(tick) + 4}" text-anchor="end">${label(tick)}</text>`),
    ...epochs.map((at) => `<text x="${x(at)}" y="${height - 4}" text-anchor="middle">${at || 'epoch'}</text>`),
    `<polyline points="${points.map(([epoch, value]) => `${x(epoch)},${y(value)}`).join(' ')}" />`,
    ...dots.map(([epoch, value]) => `<circle cx="${x(epoch)}" cy="${y(value)}" r="3" />`),
  ].join('');
}
