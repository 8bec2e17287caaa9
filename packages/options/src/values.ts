import { inspect } from '@x/platform';

/** A value as an error message shows it: short, and on one line. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 8, maxStringLength: 60, breakLength: Infinity, compact: true });
}

export function checkInteger(name: string, value: unknown, least = -Infinity): void {
  if (Number.isSafeInteger(value) && (value as number) >= least) return;
  const bound = least === -Infinity ? '' : ` of at least ${least}`;
  throw new RangeError(`${name} must be a whole number${bound}, not ${show(value)}.`);
}
