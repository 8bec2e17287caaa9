import { readWeights } from '../inputs/read-weights.ts';
import {
  matchesElementwise,
  sameShape,
  shapeMismatch,
  toArrays,
  type MetricArray,
  type MetricInput,
} from '../inputs/to-array.ts';
import type { ClassMetricOptions } from './class-options.ts';

/** The label of a sample that `ignoreIndex`, or a weight of 0, leaves out. */
export const IGNORED = -1;
/** The class predicted by scores that hold NaN. */
export const UNDECIDED = -1;
/** A float32 sigmoid can overshoot by this much. */
const ROUNDING = 1e-6;

/** A checked batch: `width` scores and one label for each sample. A width of 1 is a binary prediction. */
export interface ClassBatch {
  scores: ArrayLike<number>;
  width: number;
  /** Undefined if neither the options nor a step say. */
  areLogits: boolean | undefined;
  /** The labels that were to be left out. */
  ignored: number[];
  labels: Int32Array;
  weights: Float64Array | undefined;
}

export const classesOf = (width: number): number => (width === 1 ? 2 : width);

export function readClassBatch(
  who: string,
  predictions: MetricInput,
  targets: MetricInput,
  options: ClassMetricOptions,
  sampleWeight: MetricInput | undefined,
): ClassBatch | undefined {
  const arrays = toArrays(who, predictions, targets);
  if (!arrays) return undefined;
  const [p, t] = arrays;
  const last = p.shape.at(-1)!;
  const samples = p.shape.slice(0, -1);
  const isBinary = options.binary ?? (p.binary && (options.numClasses ?? 2) === 2);
  const mayHoldClasses = !isBinary && samples.length > 0 && last > 1;

  let width = last;
  let values: ArrayLike<number> = t.data;
  if (mayHoldClasses && sameShape(p.shape, t.shape)) {
    values = decodeOneHot(who, t, readWeights(who, sampleWeight, samples));
  } else if (!mayHoldClasses || !(sameShape(samples, t.shape) || sameShape([...samples, 1], t.shape))) {
    if (!matchesElementwise(p.shape, t.shape)) {
      const cure = 'Give scores [..., classes] with labels [...] or one-hot rows, or a probability for each label.';
      throw shapeMismatch(who, p, t, cure);
    }
    width = 1;
  }
  if (options.numClasses !== undefined && options.numClasses !== classesOf(width)) {
    throw new RangeError(`${who}: numClasses is ${options.numClasses}, but the batch has ${describeWidth(width)}.`);
  }
  const weights = readWeights(who, sampleWeight, width === 1 ? p.shape : samples);
  const areLogits = options.logits ?? (p.activation && p.activation !== 'none');
  // One-hot rows have no label that a loss could ignore.
  const ignored = [options.ignoreIndex, values === t.data ? t.ignoreIndex : undefined].filter(
    (label) => label !== undefined,
  );
  return {
    scores: p.data,
    width,
    areLogits,
    ignored,
    weights,
    labels: readLabels(who, values, width, ignored, weights),
  };
}

/** Throws if a metric that has seen `seen` scores per sample (0 before any data) now gets another number. */
export function checkSameWidth(who: string, seen: number, width: number): void {
  if (seen === 0 || seen === width) return;
  throw new RangeError(
    `${who} has seen ${describeWidth(seen)}, and now got ${describeWidth(width)}. Reset it, or use another instance.`,
  );
}

const describeWidth = (width: number): string => (width === 1 ? 'binary predictions' : `scores for ${width} classes`);

function readLabels(
  who: string,
  values: ArrayLike<number>,
  width: number,
  ignored: number[],
  weights?: Float64Array,
): Int32Array {
  const classes = classesOf(width);
  const labels = new Int32Array(values.length);
  for (let sample = 0; sample < values.length; sample++) {
    const label = values[sample]!;
    const isIgnored = ignored.includes(label) || weights?.[sample] === 0;
    if (!isIgnored && !(Number.isInteger(label) && label >= 0 && label < classes)) {
      throw new RangeError(
        `${who}: target ${sample} is ${label}, but ${describeWidth(width)} need whole labels from 0 to ` +
          `${classes - 1}. Predictions must have one score per class; to skip padding, set ignoreIndex.`,
      );
    }
    labels[sample] = isIgnored ? IGNORED : label;
  }
  return labels;
}

/** Smoothed and mixed rows count as their largest class. */
function decodeOneHot(who: string, { data, shape }: MetricArray, weights?: Float64Array): Int32Array {
  const width = shape.at(-1)!;
  return new Int32Array(data.length / width).map((_, row) => {
    if (weights?.[row] === 0) return 0;
    let sum = 0;
    for (let at = row * width; at < (row + 1) * width; at++) sum += data[at]! < 0 ? NaN : data[at]!;
    if (Math.abs(sum - 1) < 1e-3) return argMax(data, row, width);
    throw new RangeError(
      `${who}: targets have the shape of the predictions, [${shape.join(', ')}], but row ${row} is not one-hot. ` +
        'If each element is a binary prediction of its own, set { binary: true }.',
    );
  });
}

function argMax(values: ArrayLike<number>, row: number, width: number): number {
  const start = row * width;
  let best = start;
  for (let at = start; at < start + width; at++) {
    if (Number.isNaN(values[at])) return UNDECIDED;
    if (values[at]! > values[best]!) best = at;
  }
  return best - start;
}

/** The class that each sample is given. Of equal scores the first wins. */
export function predictClasses(who: string, batch: ClassBatch, options: ClassMetricOptions): Int32Array {
  const { scores, width, labels, areLogits: logits } = batch;
  if (width > 1) return labels.map((label, sample) => (label === IGNORED ? 0 : argMax(scores, sample, width)));

  const { threshold = 0.5 } = options;
  const cut = logits ? Math.log(threshold / (1 - threshold)) : threshold;
  return labels.map((label, sample) => {
    const score = scores[sample]!;
    if (label === IGNORED || Number.isNaN(score)) return UNDECIDED;
    if (!logits) checkProbability(who, score);
    return Number(score > cut);
  });
}

export function checkProbability(who: string, score: number): void {
  if (score < -ROUNDING || score > 1 + ROUNDING) {
    throw new RangeError(
      `${who}: a prediction is ${score}, which is no probability. If the model gives logits, set { logits: true }.`,
    );
  }
}
