import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric } from '../core/metric.ts';
import { anIntegerFrom, checkOptions } from '../inputs/check-options.ts';
import { readWeights } from '../inputs/read-weights.ts';
import { matchesElementwise, sameShape, shapeMismatch, toArrays, type MetricArray } from '../inputs/to-array.ts';
import type { MetricInput } from '../inputs/to-array.ts';

export interface RetrievalOptions {
  /** How many of the best candidates count. The default is 10 for `RecallAtK`, and all for `MeanReciprocalRank`. */
  k?: number;
}

interface Totals {
  sum: number;
  count: number;
}

/**
 * The mean over queries of a figure of their relevant candidates' ranks. Predictions are scores `[queries, candidates]`.
 * Targets are the index of each query's relevant candidate, or rows that are above 0 for each relevant one.
 */
abstract class RetrievalMetric extends BaseAccumulator<Totals, number> implements Metric {
  readonly #k: number;

  protected constructor(name: string, options: RetrievalOptions, defaultK: number) {
    checkOptions(name, options, { k: anIntegerFrom(1) });
    const { k = defaultK } = options;
    super(name, { k }, { sum: 0, count: 0 });
    this.#k = k;
  }

  /** `ranks` count from 1, rise, and are those within `k` of all the `relevant` ones. */
  protected abstract score(ranks: number[], relevant: number): number;

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const arrays = toArrays(this.label, predictions, targets);
    if (!arrays) return;
    const [p, t] = arrays;
    const [queries, width] = [p.shape.slice(0, -1), p.shape.at(-1)!];
    const areRows = sameShape(p.shape, t.shape);
    if (queries.length === 0 || !(areRows || matchesElementwise(queries, t.shape)))
      throw shapeMismatch(
        this.label,
        p,
        t,
        'Give scores [queries, candidates] with indices [queries] or rows of relevance.',
      );
    const weights = readWeights(this.label, sampleWeight, queries);
    const totals = { sum: 0, count: 0 };
    for (let query = 0; query < p.data.length / width; query++) {
      const weight = weights?.[query] ?? 1;
      const relevant = weight === 0 ? [] : this.#relevantTo(query, t, width, areRows);
      if (relevant.length === 0) continue;
      const scores = Float64Array.from({ length: width }, (_, candidate) => p.data[query * width + candidate]!);
      const ranks = ranksOf(relevant, scores).filter((rank) => rank <= this.#k);
      totals.sum += scores.some(Number.isNaN) ? NaN : weight * this.score(ranks, relevant.length);
      totals.count += weight;
    }
    this.add(totals);
  }

  compute(): number {
    return this.state.sum / this.state.count;
  }

  protected add({ sum, count }: Totals): void {
    this.state.sum += sum;
    this.state.count += count;
  }

  #relevantTo(query: number, { data, ignoreIndex }: MetricArray, width: number, areRows: boolean): number[] {
    if (areRows) return [...Array(width).keys()].filter((candidate) => data[query * width + candidate]! > 0);
    const index = data[query]!;
    if (index === ignoreIndex) return [];
    if (Number.isInteger(index) && index >= 0 && index < width) return [index];
    throw new RangeError(
      `${this.label}: target ${query} is ${index}, but the candidates are numbered 0 to ${width - 1}.`,
    );
  }
}

/** Of equal scores the first ranks higher. */
function ranksOf(relevant: number[], scores: Float64Array): number[] {
  const compare = (a: number, b: number): number => scores[b]! - scores[a]! || a - b;
  if (relevant.length === 1)
    return [scores.reduce((rank, _, other) => rank + Number(compare(other, relevant[0]!) < 0), 1)];
  const wanted = new Set(relevant);
  return [...scores.keys()].sort(compare).flatMap((candidate, place) => (wanted.has(candidate) ? place + 1 : []));
}

/** The share of a query's relevant candidates that are among its `k` best. Queries that have none are left out. */
export class RecallAtK extends RetrievalMetric {
  constructor(options: RetrievalOptions = {}) {
    super('RecallAtK', options, 10);
  }

  protected score(ranks: number[], relevant: number): number {
    return ranks.length / relevant;
  }
}

/** One over the rank of a query's first relevant candidate (MRR). Queries that have none are left out. */
export class MeanReciprocalRank extends RetrievalMetric {
  constructor(options: RetrievalOptions = {}) {
    super('MeanReciprocalRank', options, Infinity);
  }

  protected score([first = Infinity]: number[]): number {
    return 1 / first;
  }
}
