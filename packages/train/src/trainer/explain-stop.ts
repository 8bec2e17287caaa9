import type { FitResult } from './results.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';

type Stop = NonNullable<FitResult['stopReason']> | 'pruned' | 'terminate';

/** What the loggers record of why a run ended before its last epoch. */
export function explainStop(stop: Stop, { earlyStopping }: AnyTrainerOptions): string {
  const { monitor, patience } = earlyStopping ?? {};
  return {
    'early-stopping': `Stopped early: ${monitor} did not improve ${patience === 1 ? 'on its best' : `${patience} times in a row`}.`,
    'max-steps': 'It reached maxSteps.',
    'time-limit': 'It reached its time limit.',
    signal: 'Its process was told to stop by a signal, such as Ctrl+C.',
    'abort-signal': 'Its AbortSignal was aborted.',
    pruned: 'A search cut it short.',
    interrupt: 'The program called interrupt().',
    terminate: 'The program called terminate().',
  }[stop];
}
