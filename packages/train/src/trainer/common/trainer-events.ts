import { defineEvent, Events, type EventSelector } from '@x/events';

/** The events that a Trainer adds to those of its training engine. */
export const TrainerEvents = Object.freeze({
  /** A validation within `fit` has ended. The payload has its results, which are in `state.metrics` too. */
  VALIDATION_COMPLETED: defineEvent<Readonly<Record<string, unknown>>>('VALIDATION_COMPLETED'),
});

export const needsValidation = (monitor: string | undefined): boolean => String(monitor).startsWith('val/');

/** When a monitored value is new. */
export function scoreEventOf(monitor: string | undefined): EventSelector {
  return needsValidation(monitor) ? TrainerEvents.VALIDATION_COMPLETED : Events.EPOCH_COMPLETED;
}
