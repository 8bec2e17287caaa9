export { Mean } from './averages/mean.ts';
export { RunningAverage, type RunningAverageOptions } from './averages/running-average.ts';
export { Accuracy, TopKAccuracy, type TopKAccuracyOptions } from './classification/accuracy.ts';
export type { ClassMetricOptions } from './classification/class-options.ts';
export { ConfusionMatrix } from './classification/confusion-matrix.ts';
export { Perplexity, type PerplexityOptions } from './classification/perplexity.ts';
export {
  Dice,
  F1Score,
  IoU,
  Precision,
  Recall,
  type ClassAverage,
  type PrecisionRecallOptions,
} from './classification/precision-recall.ts';
export { RocAuc, type RocAucOptions } from './classification/roc-auc.ts';
export { computeAcrossRanks } from './core/compute-across-ranks.ts';
export { defineMetric, type MetricDefinition } from './core/define-metric.ts';
export type { Accumulator, Metric, MetricStateDict } from './core/metric.ts';
export type { MetricArray, MetricInput } from './inputs/to-array.ts';
export { MeanReciprocalRank, RecallAtK, type RetrievalOptions } from './ranking/retrieval.ts';
export { MeanAbsoluteError, MeanSquaredError, RootMeanSquaredError } from './regression/mean-errors.ts';
export { R2Score } from './regression/r2-score.ts';
