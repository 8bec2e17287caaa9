/** Throws unless each option is a number from 0 up to, and not including, `below`. */
export function checkRange(options: Record<string, unknown>, below = Infinity): void {
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === 'number' && value >= 0 && value < below) continue;
    const range = below === Infinity ? 'a finite number of at least 0' : `at least 0 and under ${below}`;
    throw new RangeError(`${name} must be ${range}, not ${String(value)}.`);
  }
}
