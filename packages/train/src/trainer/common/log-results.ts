import type { AnyEngine } from '@x/events';
import type { Logger } from '@x/logger';
import { ConfusionMatrix } from '@x/metrics';
import { inspect } from '@x/platform';
import { listMetrics } from './metric-set.ts';
import type { Results } from './results.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';

/** Logs an evaluation's or an epoch's numbers and confusion matrices. */
export async function logResults(
  logger: Logger,
  results: Results,
  step: number,
  { metrics, trainMetrics, classNames }: AnyTrainerOptions,
): Promise<void> {
  const numbers = Object.entries(results).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
  await logger.logMetrics(Object.fromEntries(numbers), step);
  for (const [name, value] of Object.entries(results)) {
    const own = name.replace(/^\w+\/(\d+\/)?/, '');
    const found = listMetrics(name.startsWith('train/') ? trainMetrics : metrics).find((entry) => entry.name === own);
    if (!(found?.metric instanceof ConfusionMatrix)) continue;
    const labels = Array.isArray(classNames) ? classNames : (classNames as Record<string, string[]>)?.[found.output!];
    await logger.logConfusionMatrix(name, value as number[][], { step, labels });
  }
}

/** Throws `error`, since the run's own matters more than one from its loggers. */
export async function failLoggers(logger: Logger, engine: AnyEngine, error: unknown): Promise<never> {
  try {
    await logger.finalize('failed', {
      reason: error instanceof Error ? String(error) : inspect(error),
      step: engine.state.iteration,
    });
  } catch (loggerError) {
    engine.logger.warn(`The loggers could not be finalized: ${loggerError}`);
  }
  throw error;
}
