import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { Purpose } from '../random/hash.ts';
import { shuffledRange } from '../random/permutation.ts';
import { KeyedRandom } from '../random/random.ts';
import type { Indexed } from './dataset.ts';
import { subset, type Subset } from './subset.ts';

/** The parts' sizes, by name or in order: fractions that add up to 1, or counts that add up to the length. */
export type SplitSizes = Readonly<Record<string, number>> | readonly number[];

/** How a split chooses. */
export interface SplitOptions {
  /** Decides which sample goes where. The default is 0. */
  seed?: number;
  /** A label for each sample. Every part then gets its share of each label. */
  stratify?: ArrayLike<number | string | boolean>;
}

function countsOf(sizes: readonly number[], length: number): number[] {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const areValid = sizes.every((size) => typeof size === 'number' && size >= 0);
  if (areValid && total === length && sizes.every(Number.isInteger)) return [...sizes];
  if (!areValid || Math.abs(total - 1) > 1e-6) {
    throw new RangeError(
      `The sizes of a split must be fractions that add up to 1, or counts that add up to ${length}, not ${show(sizes)}.`,
    );
  }
  const shares = sizes.map((size) => (size / total) * length);
  const counts = shares.map(Math.floor);
  const byRemainder = [...shares.keys()].sort((a, b) => (shares[b]! % 1) - (shares[a]! % 1));
  const left = length - counts.reduce((sum, count) => sum + count, 0);
  for (const part of byRemainder.slice(0, left)) counts[part]!++;
  return counts;
}

function groupByLabel(order: Uint32Array, labels: ArrayLike<unknown>): Iterable<Iterable<number>> {
  const groups = new Map<unknown, number[]>();
  for (const index of order) {
    const group = groups.get(labels[index]);
    if (group) group.push(index);
    else groups.set(labels[index], [index]);
  }
  return groups.values();
}

/** Deals each sample to the part that is furthest behind its share, so every run of samples is split in proportion. */
function deal(groups: Iterable<Iterable<number>>, counts: readonly number[], length: number): Uint32Array {
  const partOf = new Uint32Array(length);
  const owed = counts.map(() => 0);
  for (const group of groups) {
    for (const index of group) {
      let neediest = 0;
      for (let part = 0; part < counts.length; part++) {
        owed[part]! += counts[part]!;
        if (owed[part]! > owed[neediest]!) neediest = part;
      }
      owed[neediest]! -= length;
      partOf[index] = neediest;
    }
  }
  return partOf;
}

/** Splits the indices from 0 to `length - 1` at random. Each is in exactly one part. */
export function splitIndices<const Sizes extends SplitSizes>(
  length: number,
  sizes: Sizes,
  options: SplitOptions = {},
): { -readonly [Part in keyof Sizes]: Uint32Array } {
  checkOptionNames('A split', options, ['seed', 'stratify']);
  const { seed = 0, stratify } = options;
  checkInteger('length', length, 0);
  checkInteger('seed', seed);
  if (stratify && stratify.length !== length) {
    throw new RangeError(`stratify needs one label for each of the ${length} samples, but has ${stratify.length}.`);
  }
  const counts = countsOf(Object.values(sizes), length);
  const order = shuffledRange(length, new KeyedRandom(Purpose.split, seed));
  const partOf = deal(stratify ? groupByLabel(order, stratify) : [order], counts, length);
  const lengths = counts.map(() => 0);
  for (const part of partOf) lengths[part]!++;
  const parts = lengths.map((count) => new Uint32Array(count));
  for (const index of order.reverse()) parts[partOf[index]!]![--lengths[partOf[index]!]!] = index;
  return mapParts(sizes, (part) => parts[part]!);
}

/** Splits a dataset at random into subsets that never overlap. */
export function randomSplit<Sample, const Sizes extends SplitSizes>(
  dataset: Indexed<Sample>,
  sizes: Sizes,
  options?: SplitOptions,
): { -readonly [Part in keyof Sizes]: Subset<Sample> } {
  const parts = Object.values<Uint32Array>(splitIndices(dataset.length, sizes, options) as Uint32Array[]);
  return mapParts(sizes, (part) => subset(dataset, parts[part]!));
}

function mapParts<Sizes extends SplitSizes, Value>(
  sizes: Sizes,
  make: (part: number) => Value,
): { [Part in keyof Sizes]: Value } {
  const entries = Object.keys(sizes).map((name, part) => [name, make(part)] as const);
  return Object.assign(Array.isArray(sizes) ? [] : {}, Object.fromEntries(entries)) as never;
}
