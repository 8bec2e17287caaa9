import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric, MetricStateDict } from '../core/metric.ts';
import { softmax } from '../inputs/as-read.ts';
import type { MetricInput } from '../inputs/to-array.ts';
import { checkProbability, checkSameWidth, IGNORED, readClassBatch, type ClassBatch } from './class-batch.ts';
import { readClassOptions, type ClassMetricOptions } from './class-options.ts';

const MAX_SCORES = 100_000_000;

export type RocAucOptions = Omit<ClassMetricOptions, 'threshold'>;

/** The arrays have room to grow: only `count` samples are in use. */
interface State {
  width: number;
  count: number;
  scores: Float64Array;
  labels: Int32Array;
  /** Only once a batch has had weights. */
  weights?: Float64Array;
}

/** With two classes, one score orders the samples. */
const keptPerSample = (width: number): number => (width === 2 ? 1 : width);

/** The exact area under the ROC curve. With more than two classes, the mean of each class against the rest. */
export class RocAuc extends BaseAccumulator<State, number> implements Metric {
  readonly #options: ClassMetricOptions;

  constructor(options: RocAucOptions = {}) {
    const checked = readClassOptions('RocAuc', options);
    super('RocAuc', checked, { width: 0, count: 0, scores: new Float64Array(), labels: new Int32Array() });
    this.#options = checked;
  }

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const batch = readClassBatch(this.label, predictions, targets, this.#options, sampleWeight);
    if (!batch) return;
    const labels = batch.labels.filter((label) => label !== IGNORED);
    const kept = keptPerSample(batch.width);
    const scores = new Float64Array(labels.length * kept);
    let count = 0;
    batch.labels.forEach((label, sample) => {
      if (label !== IGNORED) scores.set(this.#comparableScores(batch, sample), kept * count++);
    });
    const weights = batch.weights?.filter((_, sample) => batch.labels[sample] !== IGNORED);
    this.add({ width: batch.width, count, scores, labels, weights });
  }

  compute(): number {
    const { width, scores, labels, weights } = this.#used();
    if (scores.some(Number.isNaN)) return NaN;
    const kept = keptPerSample(width);
    const classes = kept === 1 ? [1] : [...new Set(labels)].sort((a, b) => a - b);
    let total = 0;
    for (const positive of classes) {
      const column = kept === 1 ? scores : Float64Array.from(labels, (_, sample) => scores[sample * kept + positive]!);
      const side = (isPositive: boolean): Side =>
        sortedSide(column, weights, (sample) => (labels[sample] === positive) === isPositive);
      total += shareOfOrderedPairs(side(true), side(false));
    }
    return total / classes.length;
  }

  override stateDict(): MetricStateDict {
    const used = this.#used();
    const state = { ...used, scores: used.scores.slice(), labels: used.labels.slice() };
    return { metric: this.label, state: used.weights ? { ...state, weights: used.weights.slice() } : state };
  }

  protected add(other: State): void {
    if (other.width === 0) return;
    checkSameWidth(this.label, this.state.width, other.width);
    const kept = keptPerSample(other.width);
    const start = this.state.count;
    const count = start + other.count;
    if (count * kept > MAX_SCORES) {
      throw new RangeError(`RocAuc keeps every score, up to ${MAX_SCORES}. Compute it on a subset of the data.`);
    }
    if (count > this.state.labels.length) {
      const room = Math.min(2 * count, Math.floor(MAX_SCORES / kept));
      const grown = { scores: new Float64Array(room * kept), labels: new Int32Array(room) };
      grown.scores.set(this.state.scores);
      grown.labels.set(this.state.labels);
      Object.assign(this.state, grown);
    }
    const { weights, labels } = this.state;
    if ((other.weights || weights) && weights?.length !== labels.length) {
      this.state.weights = new Float64Array(labels.length).fill(1);
      if (weights) this.state.weights.set(weights);
    }
    if (other.weights) this.state.weights!.set(other.weights, start);
    this.state.scores.set(other.scores, start * kept);
    this.state.labels.set(other.labels, start);
    Object.assign(this.state, { width: other.width, count });
  }

  #used(): State {
    const { width, count, scores, labels, weights } = this.state;
    return {
      width,
      count,
      scores: scores.subarray(0, count * keptPerSample(width)),
      labels: labels.subarray(0, count),
      ...(weights && { weights: weights.subarray(0, count) }),
    };
  }

  /** Raw class scores compare only within a sample; these compare between samples. */
  #comparableScores({ scores, width, areLogits }: ClassBatch, sample: number): number[] {
    if (width === 1) return [scores[sample]!];
    if (width === 2) return [scores[2 * sample + 1]! - scores[2 * sample]!];
    const row = Array.from({ length: width }, (_, column) => scores[sample * width + column]!);
    if (areLogits) return softmax(row);
    for (const score of row) checkProbability(this.label, score);
    return row;
  }
}

/** The scores of the positives or of the negatives, in rising order. */
interface Side {
  scores: Float64Array;
  weights?: Float64Array;
}

function sortedSide(scores: Float64Array, weights: Float64Array | undefined, has: (sample: number) => boolean): Side {
  if (!weights) return { scores: scores.filter((_, sample) => has(sample)).sort() };
  const order = Uint32Array.from(scores.keys()).filter(has);
  order.sort((a, b) => scores[a]! - scores[b]! || a - b);
  const sorted = (values: Float64Array): Float64Array => Float64Array.from(order, (sample) => values[sample]!);
  return { scores: sorted(scores), weights: sorted(weights) };
}

/** Of all pairs of a positive and a negative, the share in which the positive scores higher. A tie counts half. */
function shareOfOrderedPairs(positives: Side, { scores, weights }: Side): number {
  let [below, notAbove, weightBelow, weightNotAbove, pairs] = [0, 0, 0, 0, 0];
  positives.scores.forEach((score, index) => {
    for (; below < scores.length && scores[below]! < score; below++) weightBelow += weights?.[below] ?? 1;
    for (; notAbove < scores.length && scores[notAbove]! <= score; notAbove++)
      weightNotAbove += weights?.[notAbove] ?? 1;
    pairs += ((positives.weights?.[index] ?? 1) * (weightBelow + weightNotAbove)) / 2;
  });
  const total = (side: Side): number => side.weights?.reduce((a, b) => a + b, 0) ?? side.scores.length;
  return pairs / (total(positives) * total({ scores, weights }));
}
