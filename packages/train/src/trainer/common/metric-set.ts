import { getCommunicator } from '@x/distributed';
import { computeAcrossRanks, type Metric, type MetricStateDict } from '@x/metrics';
import type { Results } from './results.ts';
import type { Compared, EvaluationOutput, MetricsByName } from './trainer-options.ts';

export interface NamedMetric {
  /** Such as `accuracy`, or for one of several outputs `digit/accuracy`. */
  name: string;
  output: string | undefined;
  metric: Metric<unknown>;
}

export function listMetrics(metrics: MetricsByName = {}): NamedMetric[] {
  return Object.entries(metrics).flatMap(([name, entry]): NamedMetric[] => {
    const isOfOutput = entry?.constructor === Object && !('update' in entry && typeof entry.update === 'function');
    if (!isOfOutput) return [{ name, output: undefined, metric: entry as Metric<unknown> }];
    return Object.entries(entry).map(([own, metric]) => ({ name: `${name}/${own}`, output: name, metric }));
  });
}

/** Metrics by name, each fed with its own output of the model. */
export class MetricSet {
  readonly #metrics: NamedMetric[];

  constructor(metrics: MetricsByName | undefined) {
    this.#metrics = listMetrics(metrics);
  }

  get isEmpty(): boolean {
    return this.#metrics.length === 0;
  }

  update(step: Partial<EvaluationOutput>): void {
    for (const { name, output, metric } of this.#metrics) {
      const compared = output === undefined ? step : outputOf(step, output);
      if (!compared) continue;
      const { predictions, targets, sampleWeight } = compared;
      if (output !== undefined && !targets)
        throw new TypeError(`There is a metric ${name}, but the batch has no y.${output}.`);
      // A wrapper that passes on all its arguments declares none.
      if (sampleWeight && metric.update.length > 0 && metric.update.length < 3) {
        throw new TypeError(
          `The metric "${name}" cannot use the batch's sampleWeight or mask. Give its update() the weights as a third parameter.`,
        );
      }
      try {
        metric.update(predictions!, targets!, sampleWeight);
      } catch (cause) {
        const names = output === undefined ? Object.keys(step.outputs ?? {}) : [];
        if (names.length < 2) throw cause;
        const cure = `Say which it is for, as in metrics: { ${names[0]}: { ${name}: ... } }.`;
        throw new TypeError(`The metric "${name}" cannot take the outputs ${names.join(', ')}. ${cure}`, { cause });
      }
    }
  }

  /** Every rank must call it. */
  compute(): Results {
    const communicator = getCommunicator();
    return Object.fromEntries(
      this.#metrics.map(({ name, metric }) => [name, computeAcrossRanks(metric, communicator)]),
    );
  }

  reset(): void {
    for (const { metric } of this.#metrics) metric.reset();
  }

  /** This rank's counts. */
  counts(): Record<string, MetricStateDict> {
    return Object.fromEntries(this.#metrics.map(({ name, metric }) => [name, metric.stateDict()]));
  }

  merge(counts: Record<string, MetricStateDict>): void {
    for (const { name, metric } of this.#metrics) if (counts[name]) metric.merge(counts[name]);
  }
}

/** Gives nothing for a rank's empty share of a batch. */
function outputOf({ outputs, weight, predictions }: Partial<EvaluationOutput>, name: string): Compared | undefined {
  if (outputs?.[name]) return outputs[name];
  const isEmpty = predictions ? (predictions as { shape?: number[] }).shape?.[0] === 0 : weight === 0;
  if (!outputs && isEmpty) return undefined;
  const found = outputs ? `the outputs are ${Object.keys(outputs).join(', ')}` : 'the model has one output';
  throw new TypeError(`There are metrics for the output "${name}", but ${found}.`);
}
