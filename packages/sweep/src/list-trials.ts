import { createHash } from 'node:crypto';
import { inspect } from '@x/platform';
import { checkPlain } from './check.ts';
import type { ParamValue, ParamRange, SearchSpace } from './space.ts';

const MAX_TRIALS = 10_000;

type Params = Record<string, ParamValue>;
type Lists = [name: string, values: readonly ParamValue[]][];

/** Strings and all kinds of array have an `at` too. */
const isRange = (values: unknown): boolean =>
  typeof (values as ParamRange | undefined)?.at === 'function' && !(Symbol.iterator in Object(values));

/** Each trial's parameters: all combinations, or up to `count` different ones drawn at random. A larger count keeps the earlier draws. */
export function listTrials(space: SearchSpace, count: number | undefined, seed: number): Params[] {
  const entries = Object.entries(space ?? {});
  if (entries.length === 0) throw new TypeError('space needs a parameter, as in { lr: [0.1, 0.01] }.');
  for (const [name, values] of entries) {
    if (Array.isArray(values) && values.length > 0) checkPlain(`space.${name}`, values);
    else if (!isRange(values)) {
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

  const trials = new Map<string, Params>();
  for (let draw = 0, repeats = 0; trials.size < total && !isExhausted(trials.size, repeats); draw++) {
    const params = Object.fromEntries(entries.map(([name, values]) => [name, pick(values, shareOf(seed, draw, name))]));
    const key = JSON.stringify(params);
    repeats = trials.has(key) ? repeats + 1 : 0;
    trials.set(key, params);
  }
  return [...trials.values()];
}

/** A range need not know its size. After this many repeats in a row, the odds of an untried setting are below 1e-8. */
const isExhausted = (tried: number, repeats: number): boolean => repeats > 20 * tried + 1000;

function pick(values: SearchSpace[string], share: number): ParamValue {
  return Array.isArray(values) ? values[Math.floor(share * values.length)] : (values as ParamRange).at(share);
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
