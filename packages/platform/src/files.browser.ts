import { withFiles } from './database.browser.ts';
import { storageKey } from './storage-key.ts';
import type { OpenFile } from './open-file.ts';

const isAddress = (path: string): boolean => /^(https?|blob|data):/.test(path);

export const joinPath = (...parts: string[]): string =>
  parts
    .filter(Boolean)
    .map((part, index, all) => (index < all.length - 1 ? part.replace(/\/+$/, '') : part))
    .join('/');

export const baseName = (path: string): string => storageKey(path).split('/').at(-1)!;

/** A file of the browser's storage or, failing that, of the server. */
export async function readBytes(file: string): Promise<Uint8Array> {
  const stored = isAddress(file)
    ? undefined
    : // A page that is denied storage can still fetch.
      await withFiles<ArrayBuffer | undefined>('readonly', (files) => files.get(storageKey(file))).catch(
        (error: Error) => (error.name === 'SecurityError' ? undefined : Promise.reject(error)),
      );
  if (stored) return new Uint8Array(stored);
  const missing = (answer: string, cause?: unknown): Error => {
    const storage = isAddress(file) ? '' : " is not in the browser's storage, and";
    return Object.assign(new Error(`${file}${storage} could not be fetched (${answer}).`, { cause }), {
      code: 'ENOENT',
    });
  };
  const response = await fetch(file).catch((error: Error) => Promise.reject(missing(error.message, error)));
  if (!response.ok) throw missing(`HTTP ${response.status}`);
  // Many servers answer an unknown path with the application's own page.
  if (response.headers.get('content-type')?.startsWith('text/html')) throw missing('the server sent a web page');
  return new Uint8Array(await response.arrayBuffer());
}

export async function openFile(file: string): Promise<OpenFile> {
  const bytes = await readBytes(file);
  const read = async (into: Uint8Array, position: number): Promise<number> => {
    const part = bytes.subarray(position, position + into.length);
    into.set(part);
    return part.length;
  };
  return { size: bytes.length, read, close: async () => {} };
}

export const isFolder = async (path: string): Promise<boolean> =>
  !isAddress(path) && (await listFolder(path)).length > 0;

export async function listFolder(dir: string): Promise<string[]> {
  const prefix = storageKey(dir) && `${storageKey(dir)}/`;
  const keys = await withFiles('readonly', (files) => files.getAllKeys(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
  return [...new Set(keys.map((key) => (key as string).slice(prefix.length).split('/')[0]!))];
}

export async function ensureWritable(dir: string): Promise<void> {
  if (isAddress(dir)) throw new Error("an address can only be read; give a path for the browser's storage");
  await withFiles('readwrite', (files) => files.count(storageKey(dir)));
}

export const removeFile = (file: string): Promise<void> =>
  withFiles('readwrite', (files) => files.delete(storageKey(file)));

export async function renameFile(from: string, to: string): Promise<void> {
  await withFiles('readwrite', (files) => {
    const request = files.get(storageKey(from));
    request.onsuccess = () => {
      if (request.result) files.put(request.result, storageKey(to));
      files.delete(storageKey(from));
    };
    return request;
  });
}
