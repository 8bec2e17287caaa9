import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric } from '../core/metric.ts';
import type { MetricInput } from '../inputs/to-array.ts';
import { checkSameWidth, classesOf, IGNORED, predictClasses, readClassBatch } from './class-batch.ts';
import type { ClassMetricOptions } from './class-options.ts';

interface State {
  /** Scores per sample; 0 before any data. */
  width: number;
  counts: Float64Array;
  /** The classes that a loss has ignored as targets, if any. */
  ignored?: number[];
}

/** A metric that tallies pairs of target and predicted class, in a table with a row for each class. */
export abstract class CountTable<Result> extends BaseAccumulator<State, Result> implements Metric<Result> {
  protected readonly options: ClassMetricOptions;

  protected constructor(name: string, options: ClassMetricOptions) {
    super(name, options, { width: 0, counts: new Float64Array() });
    this.options = options;
  }

  protected abstract columns(classes: number): number;

  protected abstract tally(counts: Float64Array, target: number, predicted: number, weight: number): void;

  protected get classes(): number {
    return classesOf(this.state.width) || (this.options.numClasses ?? 0);
  }

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const batch = readClassBatch(this.label, predictions, targets, this.options, sampleWeight);
    if (!batch) return;
    const predicted = predictClasses(this.label, batch, this.options);
    const counts = this.#countsFor(batch.width);
    this.#noteIgnored(batch.ignored);
    batch.labels.forEach((label, sample) => {
      if (label !== IGNORED) this.tally(counts, label, predicted[sample]!, batch.weights?.[sample] ?? 1);
    });
  }

  protected rows(): number[][] {
    const columns = this.columns(this.classes);
    return Array.from({ length: this.classes }, (_, row) =>
      Array.from({ length: columns }, (_, column) => this.state.counts[row * columns + column] ?? 0),
    );
  }

  protected add(other: State): void {
    if (other.width === 0) return;
    const counts = this.#countsFor(other.width);
    other.counts.forEach((count, cell) => (counts[cell]! += count));
    this.#noteIgnored(other.ignored ?? []);
  }

  protected isIgnored(label: number): boolean {
    return label === this.options.ignoreIndex || this.state.ignored?.includes(label) === true;
  }

  #noteIgnored(labels: number[]): void {
    const added = labels.filter((label) => label >= 0 && label < this.classes && !this.isIgnored(label));
    if (added.length > 0) this.state.ignored = [...(this.state.ignored ?? []), ...added];
  }

  #countsFor(width: number): Float64Array {
    checkSameWidth(this.label, this.state.width, width);
    if (this.state.width === 0) {
      const classes = classesOf(width);
      this.state = { width, counts: new Float64Array(classes * this.columns(classes)) };
    }
    return this.state.counts;
  }
}
