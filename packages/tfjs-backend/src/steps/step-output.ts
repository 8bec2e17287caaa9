import { isNdArray, type NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import type { LoggedValues } from './log-value.ts';

/** What a step reports of one of a model's outputs. */
export interface OutputReport {
  /** Its mean loss, before `lossWeight`, if it has a loss of its own. */
  loss?: number;
  /** The denominator of that mean. */
  weight?: number;
  lossWeight?: number;
  /** Present if its loss is a sum and no mean. */
  isSum?: boolean;
  predictions?: NdArray;
  targets?: NdArray;
  sampleWeight?: NdArray;
}

/** What a step reports besides its loss, where the batch and the model have it. */
export interface StepDetails {
  /** The batch's, together with `targets`. */
  sampleWeight?: NdArray;
  /** Present if the loss is a sum and no mean. */
  isSum?: boolean;
  /** What `logValue` was given. */
  values?: LoggedValues;
  /** By the name of each output. */
  outputs?: Record<string, OutputReport>;
}

/** How a loss has read one output and its targets. */
export interface Reading {
  activation: 'sigmoid' | 'softmax' | 'none' | undefined;
  binary: boolean;
  ignoreIndex: number | undefined;
}

/**
 * Moves each reading onto the arrays that it is about, where metrics look for it. It is not enumerable, so the arrays
 * still compare and print as `{ data, shape }`.
 */
export function markArrays(report: Omit<OutputReport, 'loss'> & StepDetails & { reading?: Reading }): void {
  const { reading, predictions, targets, outputs } = report;
  if (outputs) Object.values(outputs).forEach(markArrays);
  if (!reading) return;
  delete report.reading;
  if (isNdArray(predictions))
    Object.defineProperties(predictions, {
      activation: { value: reading.activation },
      binary: { value: reading.binary },
    });
  if (isNdArray(targets)) Object.defineProperty(targets, 'ignoreIndex', { value: reading.ignoreIndex });
}

/** What a rank has from a batch that is only part of an update. */
export interface Share {
  report: StepDetails & { loss: number; weight: number };
  /** How many sums of gradients it has added to, which is 0 if it had no rows. */
  terms: number;
  /** The names of the trainable weights that got no gradient. Undefined without rows. */
  unused?: string[] | undefined;
  /** How much of a loss that is a sum comes from regularizers, which count only once. */
  penalty?: number | undefined;
}

/** The names that are in all of the lists that are given, if any is. */
export function inAll(lists: (string[] | null | undefined)[]): string[] | undefined {
  const [first, ...others] = lists.filter((list) => list != null);
  return others.map((list) => new Set(list)).reduce((names, set) => names?.filter((name) => set.has(name)), first);
}

/** A rank's share with the means of all ranks, and with what the ranks that had rows have found. */
export function acrossRanks(share: Share): Share {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return share;
  const { loss, weight, values, outputs, isSum } = share.report;
  const averaged = isSum ? (share.penalty ?? 0) : loss;
  const own = {
    weighted: weight > 0 ? averaged * weight : 0,
    summed: isSum ? loss - averaged : 0,
    weight,
    details: Number(values !== undefined || outputs !== undefined),
    terms: share.terms,
    withRows: Math.sign(share.terms),
    usingAll: Number(share.unused?.length === 0),
  };
  const sums = Float64Array.from(Object.values(own));
  communicator.allReduce(sums);
  const totals = Object.fromEntries(Object.keys(own).map((name, index) => [name, sums[index]])) as typeof own;
  const mean = totals.weight ? totals.weighted / totals.weight : 0;
  const report = { ...share.report, loss: mean + totals.summed, weight: totals.weight };
  const terms = totals.withRows ? totals.terms / totals.withRows : 0;
  const unused = totals.usingAll > 0 ? [] : inAll(communicator.allGather(share.unused ?? null));
  if (totals.details === 0) return { report, terms, unused };

  const losses = Object.entries(outputs ?? {}).flatMap(([name, { loss, weight, lossWeight, isSum }]) =>
    loss === undefined ? [] : { name, value: loss, weight: weight!, lossWeight: lossWeight!, ...(isSum && { isSum }) },
  );
  const logged = Object.entries(values ?? {}).map(([name, value]) => ({ name, value, weight }));
  const penalties = { name: '', value: loss - weightedSum(losses), weight };
  const all = communicator.allGather({ losses, logged, penalties });
  const [meanLosses, meanValues] = [
    means(all.flatMap((rank) => rank.losses)),
    means(all.flatMap((rank) => rank.logged)),
  ];
  if (meanValues.length > 0) report.values = Object.fromEntries(meanValues.map(({ name, value }) => [name, value]));
  if (meanLosses.length === 0) return { report, terms, unused };
  report.outputs = { ...outputs };
  for (const { name, value, ...weights } of meanLosses)
    report.outputs[name] = { ...outputs?.[name], ...weights, loss: value };
  report.loss = weightedSum(meanLosses) + means(all.map((rank) => rank.penalties))[0]!.value;
  return { report, terms, unused };
}

const weightedSum = (losses: { value: number; lossWeight: number }[]): number =>
  losses.reduce((sum, { value, lossWeight }) => sum + value * lossWeight, 0);

/** One entry for each name, with the weighted mean or the sum of its values, and their total weight. */
function means<Entry extends { name: string; value: number; weight: number; isSum?: boolean }>(
  entries: Entry[],
): Entry[] {
  const sums = new Map<string, Entry>();
  for (const entry of entries) {
    const { value = 0, weight = 0 } = sums.get(entry.name) ?? {};
    const added = entry.isSum ? entry.value : entry.weight > 0 ? entry.value * entry.weight : 0;
    sums.set(entry.name, { ...entry, value: value + added, weight: weight + entry.weight });
  }
  return [...sums.values()].map((sum) =>
    sum.isSum ? sum : { ...sum, value: sum.weight > 0 ? sum.value / sum.weight : 0 },
  );
}
