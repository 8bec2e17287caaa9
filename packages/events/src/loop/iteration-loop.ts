import { Events } from '../events/events.ts';
import { isThenable } from '../is-thenable.ts';
import type { LoopContext } from './loop-context.ts';
import { yieldIfDue } from './time-slice.ts';

/** Why an epoch's iterations stopped. `'dry'` means that the data has nothing more, even from a new iterator. */
export type EpochEnd = 'full' | 'cut' | 'terminated' | 'dry';

/** Acts on pending requests: waits out an interrupt, or says why the epoch must stop. */
export type Obey = () => Promise<EpochEnd | undefined>;

/** The rest of the current epoch's iterations. This is the hot loop: it awaits only what really is a promise. */
export async function runIterations(context: LoopContext, obey: Obey): Promise<EpochEnd> {
  const { state, handlers, feed, progress, requests, scope, step } = context;
  const getBatchStarted = handlers.channel(Events.GET_BATCH_STARTED);
  const getBatchCompleted = handlers.channel(Events.GET_BATCH_COMPLETED);
  const iterationStarted = handlers.channel(Events.ITERATION_STARTED);
  const iterationCompleted = handlers.channel(Events.ITERATION_COMPLETED);
  let wait: Promise<void> | undefined;
  let end: EpochEnd | undefined;

  while (state.epochLength === null || progress.iterationsBegun < state.epochLength) {
    state.batch = state.output = undefined;
    if (state.dataloader !== null) {
      if ((wait = getBatchStarted.emit(state.iteration))) await wait;
      if (requests.any && (end = await obey())) return end;

      if (feed.stale) await feed.endPass();
      let fetched = feed.next();
      if (isThenable(fetched)) fetched = await fetched;
      if (fetched.done) {
        const first = await startNextPass(context, obey);
        if (typeof first === 'string') return first;
        fetched = first;
      }
      feed.passBatches++;
      state.batch = fetched.value;
      if ((wait = getBatchCompleted.emit(state.iteration))) await wait;
      if (requests.any && (end = await obey())) return end;
    }

    state.epochIteration = ++progress.iterationsBegun;
    if ((wait = iterationStarted.emit(++state.iteration))) await wait;
    if (requests.any && (end = await obey())) return end;

    const output = scope ? scope.step(step) : step();
    state.output = isThenable(output) ? await output : output;
    if ((wait = iterationCompleted.emit(state.iteration))) await wait;

    if ((wait = yieldIfDue())) await wait;
    requests.heedSignal();
    if (requests.any && (end = await obey())) return end;
  }
  return 'full';
}

/** The data ran out: gives the first batch of a new pass, or the reason that the epoch ends here. */
async function startNextPass(context: LoopContext, obey: Obey): Promise<IteratorResult<unknown> | EpochEnd> {
  const { state, handlers, feed, progress, requests } = context;
  feed.exhausted = true;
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
