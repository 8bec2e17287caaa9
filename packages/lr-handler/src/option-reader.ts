import { checkOptionsObject } from '@x/options';

export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return `an instance of ${value.constructor?.name ?? 'Object'}`;
  return String(value);
}

/** What an option must be: in words, and as a test. */
export type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

export const numberRule = (expected: string, holds: (value: number) => boolean): Rule => [
  expected,
  (value) => Number.isFinite(value) && holds(value as number),
];
export const integerFrom = (minimum: number): Rule =>
  numberRule(`an integer of at least ${minimum}`, (value) => Number.isInteger(value) && value >= minimum);
export const oneOf = (...choices: unknown[]): Rule => [
  `one of ${choices.map(show).join(', ')}`,
  (value) => choices.includes(value),
];
export const arrayOf = ([expected, holds]: Rule): Rule => [
  `an array, each item ${expected}`,
  (value) => Array.isArray(value) && Array.from(value).every(holds),
];
export const optional = ([expected, holds]: Rule): Rule => [expected, (value) => value === undefined || holds(value)];

export const POSITIVE = numberRule('a number above 0', (value) => value > 0);
export const NOT_NEGATIVE = numberRule('a number of at least 0', (value) => value >= 0);
export const FRACTION = numberRule('a number from 0 to 1', (value) => value >= 0 && value <= 1);
export const BOOLEAN = oneOf(true, false);

export function check(name: string, value: unknown, [expected, holds]: Rule): void {
  if (holds(value)) return;
  const shown = Array.isArray(value) ? `[${value.slice(0, 10).map(show).join(', ')}]` : show(value);
  throw new RangeError(`${name} must be ${expected}, but is ${shown}.`);
}

/** Fills in defaults, and refuses options that are unknown, missing or out of range. Arrays are copied. */
export function readOptions<Options extends object>(
  owner: string,
  options: Options,
  schema: { [Name in keyof Options]-?: readonly [rule: Rule, fallback?: Options[Name]] },
): Required<Options> {
  const names = Object.keys(schema) as (keyof Options & string)[];
  checkOptionsObject(owner, options, names);
  const entries = names.map((name) => {
    const [rule, fallback] = schema[name];
    const value = options[name] ?? fallback;
    check(`${owner}: ${name}`, value, rule);
    return [name, Array.isArray(value) ? [...value] : value];
  });
  return Object.fromEntries(entries);
}
