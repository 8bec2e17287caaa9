import { inspect } from '@x/platform';

/** Refuses what JSON would change or drop on its way to a trial's process. */
export function checkPlain(name: string, value: unknown, depth = 0): void {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return;
  const isRecord = typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (depth > 32) throw new RangeError(`${name} is nested more than 32 levels deep.`);
  if (!isRecord && !Array.isArray(value)) {
    throw new TypeError(
      `${name} is ${inspect(value, { depth: 0 })}, which cannot go to another process. ` +
        'Use finite numbers, strings, booleans, null, and arrays and objects of them. For code, list names.',
    );
  }
  for (const [key, item] of Object.entries(value as object)) {
    if (item !== undefined || !isRecord) checkPlain(`${name}.${key}`, item, depth + 1);
  }
}
