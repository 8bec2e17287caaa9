import { UNDECIDED } from './class-batch.ts';
import { readClassOptions, type ClassMetricOptions } from './class-options.ts';
import { CountTable } from './count-table.ts';

const MAX_CLASSES = 5_000;

/** Counts of samples, as `matrix[target][predicted]`. */
export class ConfusionMatrix extends CountTable<number[][]> {
  constructor(options: ClassMetricOptions = {}) {
    super('ConfusionMatrix', readClassOptions('ConfusionMatrix', options));
    this.columns(this.classes);
  }

  compute(): number[][] {
    return this.rows();
  }

  protected columns(classes: number): number {
    if (classes <= MAX_CLASSES) return classes;
    throw new RangeError(
      `ConfusionMatrix takes up to ${MAX_CLASSES} classes, not ${classes}. Use Recall with { average: 'none' }.`,
    );
  }

  protected tally(counts: Float64Array, target: number, predicted: number, weight: number): void {
    const row = target * this.classes;
    if (predicted === UNDECIDED) counts.fill(NaN, row, row + this.classes);
    else counts[row + predicted]! += weight;
  }
}
