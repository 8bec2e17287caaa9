import { isNdArray, type NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import type { LoggedValues } from './log-value.ts';

/** What a step reports of one of a model's outputs. */
export interface OutputReport {
  /** The output's mean loss before `lossWeight` is applied, if the output has a loss of its own. */
  loss?: number;
  /** The denominator of the output's mean loss. */
  weight?: number;
  lossWeight?: number;
  /** Whether the output's loss is a sum and not a mean. */
  isSum?: boolean;
  predictions?: NdArray;
  targets?: NdArray;
  sampleWeight?: NdArray;
}

/** What a step reports besides its loss, where the batch and the model have it. */
export interface StepDetails {
  /** The batch's sample weights. They are present only where `targets` is. */
  sampleWeight?: NdArray;
  /** Whether the loss is a sum and not a mean. */
  isSum?: boolean;
  /** The numbers that `logValue` was given during the step, by name. */
  values?: LoggedValues;
  /** A report for each of the model's outputs, by the output's name. */
  outputs?: Record<string, OutputReport>;
}

/** How a loss interpreted an output and its targets, so that metrics can interpret them in the same way. */
export interface Reading {
  activation: 'sigmoid' | 'softmax' | 'none' | undefined;
  binary: boolean;
  ignoreIndex: number | undefined;
}

/**
 * Attaches each `Reading` to the predictions and targets that it describes, where metrics look for it. Its fields are
 * not enumerable, so the arrays still compare and print as `{ data, shape }`.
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

/** One rank's results for a batch that is only a part of an update. */
export interface Share {
  report: StepDetails & { loss: number; weight: number };
  /** The number of loss terms whose gradients this rank has accumulated, which is 0 if it had no rows. */
  terms: number;
  /** The names of the trainable weights that got no gradient. Undefined without rows. */
  unused?: string[] | undefined;
  /** The regularizers' part of a summed loss, which is counted once and not once for each rank. */
  penalty?: number | undefined;
}

/** Intersects lists of names. Missing lists are left out, and if all are missing the result is undefined. */
export function inAll(lists: (string[] | null | undefined)[]): string[] | undefined {
  const [first, ...others] = lists.filter((list) => list != null);
  return others.map((list) => new Set(list)).reduce((names, set) => names?.filter((name) => set.has(name)), first);
}

/** Combines the shares of all ranks: losses and logged values become means over the ranks that had rows. */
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

/**
 * Merges the entries that have the same name into one, with their weighted mean or their sum, and their total weight.
 */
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
