const NAMED_COLORS = 8;
const GOLDEN_ANGLE = 137.508;
const LIGHTNESSES = [0.72, 0.55, 0.64];

/** A colour of its own for each run. After the theme's, each hue falls in the widest gap that the others leave. */
export function runColor(index: number): string {
  if (index < NAMED_COLORS) return `var(--line-${index})`;
  const hue = (100 + (index - NAMED_COLORS) * GOLDEN_ANGLE) % 360;
  return `oklch(${LIGHTNESSES[(index - NAMED_COLORS) % LIGHTNESSES.length]} 0.13 ${hue.toFixed(1)})`;
}
