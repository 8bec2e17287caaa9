import { DataLoader, DataModule } from '@x/datamodule';
import type { AnyEngine } from '@x/events';

/**
 * Gives a DataLoader back each batch that only the Trainer's own step has seen, as fresh memory takes longer to get than to
 * fill. A batch that other code has read from `state.batch` may have been kept, and is left alone.
 */
export function recycleBatches(
  { state }: AnyEngine,
  source: () => { loader: unknown; module: DataModule | undefined },
): void {
  let batch: unknown;
  let reads = 0;
  function recycle(): void {
    const { loader, module } = source();
    const isUnseen = !module || module.transferBatchToDevice === DataModule.prototype.transferBatchToDevice;
    if (isUnseen && loader?.constructor === DataLoader) (loader as DataLoader).recycle(batch as never);
  }
  Object.defineProperty(state, 'batch', {
    get: () => (reads++, batch),
    set(next: unknown) {
      // The engine reads it once for the step, and clears it before it fetches the next.
      if (next === undefined && reads === 1) recycle();
      if (next !== batch) [batch, reads] = [next, 0];
    },
  });
}
