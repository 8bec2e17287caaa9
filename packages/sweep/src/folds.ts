import { splitIndices, subset, type Indexed, type Subset } from '@x/datamodule';
import { checkOptionsObject } from '@x/options';
import { checkInteger } from '@x/options/values';

type Labels = ArrayLike<number | string | boolean | bigint>;

/** How `kFold` and `foldIndices` deal samples into folds. */
export interface FoldOptions {
  /** Default: 5. */
  folds?: number;
  /** Decides which sample goes where. Default: 0. */
  seed?: number;
  /** A label for each sample. Every fold then gets its share of each label. */
  stratify?: Labels;
  /** A group for each sample, such as its patient. A group is never on both sides of a split. */
  groups?: Labels;
}

/** One split of a cross-validation. */
export interface Fold<Part> {
  train: Part;
  val: Part;
}

/** Splits a dataset `folds` ways, so that each sample is validated on exactly once. */
export function kFold<Sample>(dataset: Indexed<Sample>, options?: FoldOptions): Fold<Subset<Sample>>[] {
  return foldIndices(dataset.length, options).map(({ train, val }) => ({
    train: subset(dataset, train),
    val: subset(dataset, val),
  }));
}

/** The indices that `kFold` takes, in rising order. */
export function foldIndices(length: number, options: FoldOptions = {}): Fold<Uint32Array>[] {
  checkOptionsObject('A K-fold split', options, ['folds', 'seed', 'stratify', 'groups']);
  const { folds = 5, seed, stratify, groups } = options;
  checkInteger('folds', folds, 2);
  checkInteger('The number of samples', length, folds);
  for (const [name, labels] of Object.entries({ stratify, groups })) {
    if (!labels || labels.length === length) continue;
    throw new RangeError(`${name} needs a value for each of the ${length} samples, but has ${labels.length}.`);
  }
  const labels = stratify ? numbered(stratify) : new Uint32Array(length);
  const foldOf = groups ? dealGroups(numbered(groups), labels, folds, seed) : dealSamples(labels, folds, seed);
  const all = Uint32Array.from(foldOf.keys());
  return Array.from({ length: folds }, (_, fold) => ({
    train: all.filter((index) => foldOf[index] !== fold),
    val: all.filter((index) => foldOf[index] === fold),
  }));
}

/** The same values as whole numbers from 0. */
function numbered(values: Labels): Uint32Array {
  const numbers = new Map<unknown, number>();
  return Uint32Array.from(values, (value) => numbers.get(value) ?? numbers.set(value, numbers.size).size - 1);
}

const shuffled = (length: number, seed: number | undefined): Uint32Array => splitIndices(length, [1], { seed })[0];

/** Label after label, the samples go round the folds. So sizes differ by at most one, for each label and in all. */
function dealSamples(labels: Uint32Array, folds: number, seed: number | undefined): Uint32Array {
  const foldOf = new Uint32Array(labels.length);
  const order = [...shuffled(labels.length, seed)].sort((a, b) => labels[a]! - labels[b]!);
  order.forEach((index, place) => (foldOf[index] = place % folds));
  return foldOf;
}

/** From the largest group down, each goes to the fold that has the least of its labels so far. */
function dealGroups(groups: Uint32Array, labels: Uint32Array, folds: number, seed: number | undefined): Uint32Array {
  const members: { size: number; counts: Map<number, number>; fold: number }[] = [];
  const totals: number[] = [];
  groups.forEach((group, index) => {
    const [member, label] = [(members[group] ??= { size: 0, counts: new Map(), fold: 0 }), labels[index]!];
    member.size++;
    member.counts.set(label, (member.counts.get(label) ?? 0) + 1);
    totals[label] = (totals[label] ?? 0) + 1;
  });
  if (members.length < folds) throw new RangeError(`${members.length} groups cannot fill ${folds} folds. Lower folds.`);

  const filled = Array.from({ length: folds }, (_, fold) => ({ fold, size: 0, counts: new Map<number, number>() }));
  const order = Array.from(shuffled(members.length, seed), (group) => members[group]!).sort((a, b) => b.size - a.size);
  for (const member of order) {
    // How much the group would add to the squares of a fold's shares of the labels.
    const costs = filled.map(({ counts }) =>
      [...member.counts].reduce((sum, [label, n]) => sum + (n * (counts.get(label) ?? 0)) / totals[label]! ** 2, 0),
    );
    const best = filled.reduce((a, b) => ((costs[b.fold]! - costs[a.fold]! || b.size - a.size) < 0 ? b : a));
    member.fold = best.fold;
    best.size += member.size;
    for (const [label, n] of member.counts) best.counts.set(label, (best.counts.get(label) ?? 0) + n);
  }
  return groups.map((group) => members[group]!.fold);
}
