import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import { checkInteger, checkPlain } from './check.ts';

const MAX_TRIALS = 10_000;

/** What a parameter can be: plain data, since it goes to another process. */
export type ParamValue =
  number | string | boolean | null | readonly ParamValue[] | { readonly [name: string]: ParamValue };

/** Numbers to draw from at random. */
export interface Range {
  /** The value at a share of the way through the range, from 0 up to 1. */
  at(share: number): number;
}

/** For each parameter, a list of its values or a range. */
export type Space = Readonly<Record<string, readonly ParamValue[] | Range>>;

/** One point of a space. */
export type ParamsOf<Of extends Space> = {
  -readonly [Name in keyof Of]: Of[Name] extends readonly (infer Value)[]
    ? Value
    : Space extends Of
      ? ParamValue
      : number;
};

/** Any number from `min` to `max`. */
export function uniform(min: number, max: number): Range {
  checkBounds('uniform', min, max);
  return { at: (share) => min + share * (max - min) };
}

/** A number from `min` to `max`, with each order of magnitude as likely as another. For rates and decays. */
export function logUniform(min: number, max: number): Range {
  checkBounds('logUniform', min, max);
  if (min <= 0) throw new RangeError(`logUniform needs bounds above 0, not ${min}. For exponents of 10, write 1e-3.`);
  // Rounded, since the last bits of a power differ between the hosts that may share a sweep.
  return { at: (share) => Math.min(max, Math.max(min, Number((min * (max / min) ** share).toPrecision(6)))) };
}

/** A whole number from `min` to `max`, both included. */
export function uniformInteger(min: number, max: number): Range {
  checkBounds('uniformInteger', min, max);
  for (const bound of [min, max]) checkInteger('A bound of uniformInteger', bound);
  return { at: (share) => min + Math.floor(share * (max - min + 1)) };
}

function checkBounds(owner: string, min: number, max: number): void {
  if (Number.isFinite(min) && Number.isFinite(max) && min <= max) return;
  throw new RangeError(`${owner} takes two finite numbers, the lower first, not ${inspect(min)} and ${inspect(max)}.`);
}

type Params = Record<string, ParamValue>;
type Lists = [name: string, values: readonly ParamValue[]][];

/** Each trial's parameters: all combinations, or `count` drawn at random. A larger count keeps the earlier draws. */
export function listTrials(space: Space, count: number | undefined, seed: number): Params[] {
  const entries = Object.entries(space ?? {});
  if (entries.length === 0) throw new TypeError('space needs a parameter, as in { lr: [0.1, 0.01] }.');
  for (const [name, values] of entries) {
    if (Array.isArray(values) && values.length > 0) checkPlain(`space.${name}`, values);
    else if (Array.isArray(values) || typeof (values as Range)?.at !== 'function' || typeof values === 'string') {
      throw new TypeError(`space.${name} must be a list of values or a range, not ${inspect(values)}.`);
    }
  }
  const range = entries.find(([, values]) => !Array.isArray(values));
  if (range && count === undefined) {
    throw new TypeError(
      `space.${range[0]} is a range, which has no grid. Say how many trials to draw, or list values.`,
    );
  }
  const gridSize = range ? Infinity : (entries as Lists).reduce((size, [, values]) => size * values.length, 1);
  const total = Math.min(count ?? Infinity, gridSize);
  if (total > MAX_TRIALS) throw new RangeError(`A sweep has at most ${MAX_TRIALS} trials, not ${total}. Lower trials.`);
  if (count === undefined) return Array.from({ length: total }, (_, index) => gridPoint(entries as Lists, index));

  // A space of lists alone is drawn from without replacement.
  const [trials, seen] = [[] as Params[], new Set<string>()];
  for (let draw = 0; trials.length < total; draw++) {
    const picks = entries.map(([name, values]) => {
      const share = shareOf(seed, draw, name);
      return Array.isArray(values) ? Math.floor(share * values.length) : (values as Range).at(share);
    });
    if (!range && seen.has(picks.join())) continue;
    seen.add(picks.join());
    const valueOf = (values: unknown, pick: number): ParamValue => (Array.isArray(values) ? values[pick] : pick);
    trials.push(Object.fromEntries(entries.map(([name, values], i) => [name, valueOf(values, picks[i]!)])));
  }
  return trials;
}

/** The last parameter changes fastest. */
function gridPoint(lists: Lists, index: number): Params {
  const reversed = lists.toReversed().map(([name, values]) => {
    const value = values[index % values.length]!;
    index = Math.floor(index / values.length);
    return [name, value] as const;
  });
  return Object.fromEntries(reversed.reverse());
}

function shareOf(...key: (number | string)[]): number {
  return createHash('sha256').update(JSON.stringify(key)).digest().readUIntBE(0, 6) / 2 ** 48;
}
