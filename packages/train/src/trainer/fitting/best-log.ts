import { anyOf, Events, type Engine } from '@x/events';
import type { Checkpoint, EarlyStopping } from '@x/handlers';
import type { Logger } from '@x/logger';
import { scoreEventOf } from '../common/trainer-events.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

interface Judges {
  checkpoint: Checkpoint | undefined;
  earlyStopping: EarlyStopping | undefined;
}

/**
 * Tells the loggers of each new best result: the checkpoints' if they have a monitor, else early stopping's. Attach it
 * after the checkpoint. Call the result after a resume, as a checkpoint holds the loggers from before they heard of it.
 */
export function attachBestLog(
  engine: Engine,
  logger: Logger,
  { checkpoint, earlyStopping }: Judges,
  options: AnyTrainerOptions,
): () => void | Promise<void> {
  const metric = options.checkpoint?.monitor ?? options.earlyStopping?.monitor;
  if (!metric) return () => {};
  let scored: { newestBefore: string | undefined } | undefined;

  const logIfBest = (newestBefore?: string): void | Promise<void> => {
    if (!options.checkpoint?.monitor) {
      const { best } = earlyStopping!;
      return best && logger.logBest({ metric, value: best.score, step: best.iteration, epoch: best.epoch });
    }
    const { file, score, isBest } = newestOf(checkpoint!);
    if (!isBest || file === newestBefore) return;
    const { iteration: step, epoch } = engine.state;
    return logger.logBest({ metric, value: score!, step, epoch, checkpoint: file });
  };
  const afterSave = (): void | Promise<void> => {
    const pending = scored;
    scored = undefined;
    return pending && logIfBest(pending.newestBefore);
  };
  const noteScore = (): void => void (scored = { newestBefore: checkpoint && newestOf(checkpoint).file });
  engine.on(scoreEventOf(metric), noteScore);
  engine.on(anyOf(Events.ITERATION_COMPLETED, Events.EPOCH_COMPLETED), afterSave, { name: 'logBest', last: true });
  return logIfBest;
}

/** The file of the last save, even if it is still being written. */
function newestOf({ pending, last, best: [best] }: Checkpoint): { file?: string; score?: number; isBest: boolean } {
  return pending ?? { file: last, score: best?.score, isBest: best !== undefined && best.file === last };
}
