import { createEvent } from './engine-event.ts';

/** The events that an engine fires by itself. */
export const Events = Object.freeze({
  /** A run begins, or continues from a saved state. */
  STARTED: createEvent('STARTED', 'epoch'),
  /** An epoch begins. Fires again, with `state.epochIteration > 0`, when a saved state resumes inside one. */
  EPOCH_STARTED: createEvent('EPOCH_STARTED', 'epoch'),
  /** A batch is about to be fetched. */
  GET_BATCH_STARTED: createEvent('GET_BATCH_STARTED', 'iteration'),
  /** The data ran out and is about to be iterated again. */
  DATALOADER_STOP_ITERATION: createEvent('DATALOADER_STOP_ITERATION', 'own'),
  /** `state.batch` holds the new batch. */
  GET_BATCH_COMPLETED: createEvent<void, 'batch'>('GET_BATCH_COMPLETED', 'iteration'),
  /** The step is about to run. */
  ITERATION_STARTED: createEvent<void, 'batch'>('ITERATION_STARTED', 'iteration'),
  /** `state.output` holds the step's result. */
  ITERATION_COMPLETED: createEvent<void, 'batch' | 'output'>('ITERATION_COMPLETED', 'iteration'),
  /** `terminateEpoch()` took effect. */
  TERMINATE_SINGLE_EPOCH: createEvent('TERMINATE_SINGLE_EPOCH', 'own'),
  /** An epoch ended, unless `terminate()` ended it. */
  EPOCH_COMPLETED: createEvent('EPOCH_COMPLETED', 'epoch'),
  /** `interrupt()` took effect. */
  INTERRUPT: createEvent('INTERRUPT', 'own'),
  /** The run is ending early. */
  TERMINATE: createEvent('TERMINATE', 'own'),
  /** The payload was thrown. A handler that does not rethrow it has handled it. */
  EXCEPTION_RAISED: createEvent<unknown>('EXCEPTION_RAISED', 'own'),
  /** The run ended without an error. */
  COMPLETED: createEvent('COMPLETED', 'epoch'),
});
