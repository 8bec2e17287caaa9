import { UNDECIDED } from './class-batch.ts';
import { readClassOptions, type ClassMetricOptions } from './class-options.ts';
import { CountTable } from './count-table.ts';

const AVERAGES = ['binary', 'macro', 'macroPresent', 'micro', 'weighted', 'none'] as const;

/** How the figures of the classes become one. With `'none'` they stay an array. */
export type ClassAverage = (typeof AVERAGES)[number];

type OneFigure = Exclude<ClassAverage, 'none'>;
type Averaged<Average> = Average extends 'none' ? number[] : number;

export interface PrecisionRecallOptions<Average extends ClassAverage = ClassAverage> extends ClassMetricOptions {
  /** The default is `'binary'`, the figure of class 1, for binary predictions, and `'macro'` for class scores, or `'macroPresent'` in `IoU` and `Dice`. */
  average?: Average;
}

/** How often a class was predicted rightly, was predicted, and was the target. */
interface Tally {
  hits: number;
  predicted: number;
  actual: number;
}

const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);
const overlap = ({ hits, predicted, actual }: Tally): number => ratio(2 * hits, predicted + actual);
const sum = <T>(items: T[], valueOf: (item: T) => number): number =>
  items.reduce((total, item) => total + valueOf(item), 0);

abstract class PerClassScore<Average extends ClassAverage> extends CountTable<Averaged<Average>> {
  readonly #average: ClassAverage | undefined;
  protected readonly defaultAverage: OneFigure = 'macro';
  readonly #score: (tally: Tally) => number;

  protected constructor(name: string, options: PrecisionRecallOptions, score: (tally: Tally) => number) {
    const average = {
      expected: `one of ${AVERAGES.join(', ')}`,
      accepts: (value: unknown) => AVERAGES.some((known) => known === value),
    };
    super(name, readClassOptions(name, options, { average }));
    this.#average = options.average;
    this.#score = score;
    this.columns(this.classes);
  }

  compute(): Averaged<Average> {
    const tallies = this.rows().map(([hits = 0, predicted = 0, actual = 0]) => ({ hits, predicted, actual }));
    const isDefined = sum(tallies, ({ actual }) => actual) > 0;
    const average = this.#average ?? (this.state.width === 1 ? 'binary' : this.defaultAverage);
    if (average === 'none') return tallies.map((tally) => (isDefined ? this.#score(tally) : NaN)) as Averaged<Average>;
    return (isDefined ? this.#combine(tallies, average) : NaN) as Averaged<Average>;
  }

  protected columns(classes: number): number {
    if (this.#average === 'binary' && classes > 2) {
      throw new RangeError(`${this.label}: the average 'binary' needs 2 classes, not ${classes}. Use 'macro'.`);
    }
    return 3;
  }

  protected tally(counts: Float64Array, target: number, predicted: number, weight: number): void {
    if (predicted === target) counts[3 * target]! += weight;
    if (predicted !== UNDECIDED) counts[3 * predicted + 1]! += weight;
    counts[3 * target + 2]! += predicted === UNDECIDED ? NaN : weight;
  }

  #combine(tallies: Tally[], average: OneFigure): number {
    if (average === 'binary') return this.#score(tallies[1]!);
    if (average === 'micro') {
      const total = (field: keyof Tally): number => sum(tallies, (tally) => tally[field]);
      return this.#score({ hits: total('hits'), predicted: total('predicted'), actual: total('actual') });
    }
    const weightOf = {
      macro: () => 1,
      macroPresent: ({ predicted, actual }: Tally) => Number(predicted + actual > 0),
      weighted: ({ actual }: Tally) => actual,
    }[average];
    const counted = tallies.filter((_, index) => !this.isIgnored(index));
    return sum(counted, (tally) => weightOf(tally) * this.#score(tally)) / sum(counted, weightOf);
  }
}

/** Of the samples predicted as a class, the share that belong to it. */
export class Precision<Average extends ClassAverage = OneFigure> extends PerClassScore<Average> {
  constructor(options: PrecisionRecallOptions<Average> = {}) {
    super('Precision', options, ({ hits, predicted }) => ratio(hits, predicted));
  }
}

/** Of the samples that belong to a class, the share predicted as it. */
export class Recall<Average extends ClassAverage = OneFigure> extends PerClassScore<Average> {
  constructor(options: PrecisionRecallOptions<Average> = {}) {
    super('Recall', options, ({ hits, actual }) => ratio(hits, actual));
  }
}

/** The harmonic mean of a class's precision and recall. */
export class F1Score<Average extends ClassAverage = OneFigure> extends PerClassScore<Average> {
  constructor(options: PrecisionRecallOptions<Average> = {}) {
    super('F1Score', options, overlap);
  }
}

/** The Dice coefficient of a class's pixels in all pictures together. */
export class Dice<Average extends ClassAverage = OneFigure> extends PerClassScore<Average> {
  protected override readonly defaultAverage = 'macroPresent';

  constructor(options: PrecisionRecallOptions<Average> = {}) {
    super('Dice', options, overlap);
  }
}

/** Intersection over union, or the Jaccard index, of a class's pixels in all pictures together. */
export class IoU<Average extends ClassAverage = OneFigure> extends PerClassScore<Average> {
  protected override readonly defaultAverage = 'macroPresent';

  constructor(options: PrecisionRecallOptions<Average> = {}) {
    super('IoU', options, ({ hits, predicted, actual }) => ratio(hits, predicted + actual - hits));
  }
}
