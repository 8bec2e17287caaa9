import { inspect } from '@x/platform';

/** A value as an error message shows it: short, and on one line. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 8, maxStringLength: 60, breakLength: Infinity, compact: true });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function checkInteger(name: string, value: unknown, min = -Infinity): void {
  if (Number.isSafeInteger(value) && (value as number) >= min) return;
  const bound = min === -Infinity ? '' : ` of at least ${min}`;
  throw new RangeError(`${name} must be a whole number${bound}, not ${show(value)}.`);
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';
}

const kindOf = (value: unknown): unknown =>
  (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag];

export const isAsyncFunction = (value: unknown): boolean =>
  kindOf(value) === 'AsyncFunction' || kindOf(value) === 'AsyncGeneratorFunction';

export const isSyncGeneratorFunction = (value: unknown): boolean => kindOf(value) === 'GeneratorFunction';
