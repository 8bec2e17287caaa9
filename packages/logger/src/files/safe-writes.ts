import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** Replaces a file so that a reader, or a kill, finds the old one or the new. `extend` may add to the content. */
export function replaceFile(
  file: string,
  content: string | Uint8Array,
  extend?: (append: (more: string) => void) => void,
): void {
  // The same draft name every time leaves no litter after kills; hashing keeps TensorBoard from reading it as events.
  const draft = join(dirname(file), `.${createHash('sha256').update(basename(file)).digest('hex').slice(0, 8)}.tmp`);
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, content);
    extend?.((more) => appendFileSync(draft, more));
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Appends all or nothing, so that trying again after a full disk doubles no record. */
export function appendWhole(file: string, content: string | Uint8Array): void {
  const size = sizeOf(file);
  try {
    appendFileSync(file, content);
  } catch (error) {
    if (sizeOf(file) > size) truncateSync(file, size);
    throw error;
  }
}
