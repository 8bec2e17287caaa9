import { checkInteger } from '@x/options/values';
import { inspect } from '@x/platform';

/** What a parameter can be: plain data, since it goes to another process. */
export type ParamValue =
  number | string | boolean | null | readonly ParamValue[] | { readonly [name: string]: ParamValue };

/** Numbers to draw from at random. */
export interface ParamRange {
  /** The value at a share of the way through the range, from 0 up to 1. */
  at(share: number): number;
}

/** For each parameter, a list of its values or a range. */
export type SearchSpace = Readonly<Record<string, readonly ParamValue[] | ParamRange>>;

/** One point of a space. */
export type ParamsOf<Space extends SearchSpace> = {
  -readonly [Name in keyof Space]: Space[Name] extends readonly (infer Value)[]
    ? Value
    : SearchSpace extends Space
      ? ParamValue
      : number;
};

/** Any number from `min` to `max`. */
export function uniform(min: number, max: number): ParamRange {
  checkBounds('uniform', min, max);
  return { at: (share) => min + share * (max - min) };
}

/** A number from `min` to `max`, with each order of magnitude as likely as another. For rates and decays. */
export function logUniform(min: number, max: number): ParamRange {
  checkBounds('logUniform', min, max);
  if (min <= 0) throw new RangeError(`logUniform needs bounds above 0, not ${min}. For exponents of 10, write 1e-3.`);
  // Rounded, since the last bits of a power differ between the hosts that may share a sweep.
  return { at: (share) => Math.min(max, Math.max(min, Number((min * (max / min) ** share).toPrecision(6)))) };
}

/** A whole number from `min` to `max`, both included. */
export function uniformInteger(min: number, max: number): ParamRange {
  checkBounds('uniformInteger', min, max);
  for (const bound of [min, max]) checkInteger('A bound of uniformInteger', bound);
  return { at: (share) => min + Math.floor(share * (max - min + 1)) };
}

function checkBounds(owner: string, min: number, max: number): void {
  if (Number.isFinite(min) && Number.isFinite(max) && min <= max) return;
  throw new RangeError(`${owner} takes two finite numbers, the lower first, not ${inspect(min)} and ${inspect(max)}.`);
}
