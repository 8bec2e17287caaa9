import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import type { LoggedValues } from './log-value.ts';

/** What a step reports of one of a model's outputs. */
export interface OutputReport {
  /** Its mean loss, before `lossWeight`, if it has a loss of its own. */
  loss?: number;
  /** The denominator of that mean. */
  weight?: number;
  lossWeight?: number;
  predictions?: NdArray;
  targets?: NdArray;
  sampleWeight?: NdArray;
}

/** What a step reports besides its loss, where the batch and the model have it. */
export interface StepDetails {
  /** The batch's, together with `targets`. */
  sampleWeight?: NdArray;
  /** What `logValue` was given. */
  values?: LoggedValues;
  /** By the name of each output. */
  outputs?: Record<string, OutputReport>;
}

type Report = StepDetails & { loss: number; weight: number };

/** A rank's report with the means of all ranks, and how many sums of gradients the ranks that had rows have added to. */
export function acrossRanks<Own extends Report>(own: Own, ownTerms: number): { report: Own; terms: number } {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return { report: own, terms: ownTerms };
  const { loss, weight, values, outputs } = own;
  const hasDetails = values !== undefined || outputs !== undefined;
  const totals = Float64Array.of(
    weight > 0 ? loss * weight : 0,
    weight,
    Number(hasDetails),
    ownTerms,
    Math.sign(ownTerms),
  );
  communicator.allReduce(totals);
  const report = { ...own, loss: totals[1] ? totals[0]! / totals[1] : 0, weight: totals[1]! };
  const terms = totals[4] ? totals[3]! / totals[4] : 0;
  if (totals[2] === 0) return { report, terms };

  const losses = Object.entries(outputs ?? {}).flatMap(([name, { loss, weight, lossWeight }]) =>
    loss === undefined ? [] : { name, value: loss, weight: weight!, lossWeight: lossWeight! },
  );
  const logged = Object.entries(values ?? {}).map(([name, value]) => ({ name, value, weight }));
  const penalties = { name: '', value: loss - weightedSum(losses), weight };
  const all = communicator.allGather({ losses, logged, penalties });
  const [meanLosses, meanValues] = [
    means(all.flatMap((rank) => rank.losses)),
    means(all.flatMap((rank) => rank.logged)),
  ];
  if (meanValues.length > 0) report.values = Object.fromEntries(meanValues.map(({ name, value }) => [name, value]));
  if (meanLosses.length === 0) return { report, terms };
  report.outputs = { ...outputs };
  for (const { name, value, ...weights } of meanLosses)
    report.outputs[name] = { ...outputs?.[name], ...weights, loss: value };
  report.loss = weightedSum(meanLosses) + means(all.map((rank) => rank.penalties))[0]!.value;
  return { report, terms };
}

const weightedSum = (losses: { value: number; lossWeight: number }[]): number =>
  losses.reduce((sum, { value, lossWeight }) => sum + value * lossWeight, 0);

/** One entry for each name, with the weighted mean of its values and their total weight. */
function means<Entry extends { name: string; value: number; weight: number }>(entries: Entry[]): Entry[] {
  const sums = new Map<string, Entry>();
  for (const entry of entries) {
    const { value = 0, weight = 0 } = sums.get(entry.name) ?? {};
    const added = entry.weight > 0 ? entry.value * entry.weight : 0;
    sums.set(entry.name, { ...entry, value: value + added, weight: weight + entry.weight });
  }
  return [...sums.values()].map((sum) => ({ ...sum, value: sum.weight > 0 ? sum.value / sum.weight : 0 }));
}
