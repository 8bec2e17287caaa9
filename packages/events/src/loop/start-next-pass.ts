import { Events } from '../events/events.ts';
import type { EpochEnd, LoopContext, Obey } from './loop-context.ts';

/** The data ran out: gives the first batch of a new pass, or the reason that the epoch ends here. */
export async function startNextPass(context: LoopContext, obey: Obey): Promise<IteratorResult<unknown> | EpochEnd> {
  const { state, handlers, feed, progress, requests } = context;
  feed.exhausted = true;
  if (state.epochLength === null && feed.mayHaveRestarted) {
    // This pass says nothing about the length. The next one is whole.
    await feed.endPass();
    return 'full';
  }
  if (state.epochLength === null) {
    state.epochLength = Math.max(progress.iterationsBegun, feed.passBatches) || null;
    if (progress.iterationsBegun > 0) return 'full';
    if (state.epochLength === null) return 'dry';
  }

  const stopIteration = handlers.channel(Events.DATALOADER_STOP_ITERATION);
  await stopIteration.emit(stopIteration.nextCount());
  const end = requests.any && (await obey());
  if (end) return end;

  // A loader restored at the very end of a pass may first give that pass's empty remainder.
  for (let attempts = feed.isRestored ? 2 : 1; attempts > 0; attempts--) {
    await feed.endPass();
    const fetched = await feed.next();
    if (!fetched.done) return fetched;
    feed.exhausted = true;
  }
  return 'dry';
}
