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
    const {
      best: [best],
      last,
    } = checkpoint!;
    if (!best || best.file !== last || last === newestBefore) return;
    const { iteration: step, epoch } = engine.state;
    return logger.logBest({ metric, value: best.score, step, epoch, checkpoint: best.file });
  };
  const afterSave = (): void | Promise<void> => {
    const pending = scored;
    scored = undefined;
    return pending && logIfBest(pending.newestBefore);
  };
  engine.on(scoreEventOf(metric), () => void (scored = { newestBefore: checkpoint?.last }), { name: 'noteScore' });
  engine.on(anyOf(Events.ITERATION_COMPLETED, Events.EPOCH_COMPLETED), afterSave, { name: 'logBest', last: true });
  return logIfBest;
}
