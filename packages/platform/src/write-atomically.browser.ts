import { withFiles } from './database.browser.ts';
import { storageKey } from './storage-key.ts';
import { ensureWritable } from './files.browser.ts';
import { needsNode } from './needs-node.ts';
import { writeError } from './write-error.ts';

export async function writeAtomically(file: string, chunks: Iterable<Uint8Array>): Promise<void> {
  try {
    const bytes = await new Blob([...chunks] as BlobPart[]).arrayBuffer();
    await ensureWritable(file);
    await withFiles('readwrite', (files) => files.put(bytes, storageKey(file)));
  } catch (error) {
    throw writeError(file, error);
  }
}

export const writeAtomicallySync = needsNode('Writing a file at once', 'Use a logger that writes no files.');
