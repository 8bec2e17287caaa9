import { Events, type AnyEngine, type RemovableHandle } from '@x/events';
import { isRankZero } from './ranks.ts';

/** One handle for several. Falsy entries stand for handlers that were not needed. */
export function combineHandles(...handles: ({ remove(): void } | false | undefined)[]): RemovableHandle {
  const remove = (): void => handles.splice(0).forEach((handle) => handle && handle.remove());
  return { remove, [Symbol.dispose]: remove };
}

/** Calls `cleanUp` when the run throws, and leaves the error alone. */
export function onException(engine: AnyEngine, cleanUp: () => void): RemovableHandle {
  // A handler that ran would count as having handled the error, so the work is done in a filter that never passes.
  const eventFilter = (): boolean => (cleanUp(), false);
  return engine.on(Events.EXCEPTION_RAISED({ eventFilter }), () => {});
}

export function warn(engine: AnyEngine | undefined, message: string): void {
  if (isRankZero()) (engine?.logger ?? console).warn(message);
}

export function inform(engine: AnyEngine, message: string): void {
  if (isRankZero()) engine.logger.info(message);
}
