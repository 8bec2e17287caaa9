import type { Checkpoint } from '@x/handlers';
import type { Logger } from '@x/logger';

/** Offers the loggers the best checkpoint or, if nothing is monitored, the last. */
export async function logWeights(logger: Logger, checkpoint: Checkpoint | undefined): Promise<void> {
  const best = checkpoint?.best[0]?.file;
  if (best) await logger.logArtifact('best.safetensors', best);
  else if (checkpoint?.last) await logger.logArtifact('last.safetensors', checkpoint.last);
}
