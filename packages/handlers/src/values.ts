import { checkOptionNames } from '@x/options';

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Names a value's type for an error message. */
export function describeType(value: unknown): string {
  if (value == null) return String(value);
  return `a value of type ${typeof value === 'object' ? (value.constructor?.name ?? 'Object') : typeof value}`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Joins items for a message, cutting a long list short. */
export function listSome(items: readonly string[], separator = ', '): string {
  const shown = items.slice(0, 20);
  return [...shown, ...(items.length > shown.length ? [`and ${items.length - shown.length} more`] : [])].join(
    separator,
  );
}

export function checkInteger(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return;
  throw new RangeError(`${name} must be a whole number of at least ${least}, but is ${value}.`);
}

export function checkPositive(name: string, value: number): void {
  if (!(typeof value === 'number' && value > 0)) throw new RangeError(`${name} must be above 0, but is ${value}.`);
}

/** Refuses misspelt options, which would otherwise be ignored. `known` is a list with spaces between the names. */
export function checkOptions(owner: string, options: object, known: string): void {
  const names = known.split(' ');
  if (!isPlainObject(options)) throw new TypeError(`${owner} takes an object of options: ${names.join(', ')}.`);
  checkOptionNames(owner, options, names);
}
