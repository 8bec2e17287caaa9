import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { writeError } from '@x/platform';

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** Appends all or nothing, so that trying again after a full disk doubles no record. */
export function appendWhole(file: string, content: string | Uint8Array): void {
  const size = sizeOf(file);
  try {
    appendFileSync(file, content);
  } catch (error) {
    if (sizeOf(file) > size) truncateSync(file, size);
    throw writeError(file, error);
  }
}
