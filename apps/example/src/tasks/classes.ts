import { Accuracy, ConfusionMatrix, type MetricsByName } from '@x/train';

/** Each checkpoint holds the matrix, which grows with the square of the classes. */
const MAX_CONFUSION_CLASSES = 2000;

/** Accuracy, any further metrics, and a confusion matrix, from which the report lists the most confused pairs. */
export function classMetrics(classes: readonly string[], further: MetricsByName = {}): MetricsByName {
  const confusion = classes.length <= MAX_CONFUSION_CLASSES && { confusion: new ConfusionMatrix() };
  return { accuracy: new Accuracy(), ...further, ...confusion };
}

/** The likeliest class and its probability, as cells of a table. */
export function likeliest(classes: readonly string[], probabilities: number[]): [string, number] {
  const best = Math.max(...probabilities);
  return [classes[probabilities.indexOf(best)] ?? '', Number(best.toFixed(4))];
}
