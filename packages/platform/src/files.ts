import { access, constants, mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import type { OpenFile } from './open-file.ts';
import { rename } from './rename.ts';

export { basename as baseName, join as joinPath } from 'node:path';

export const readBytes = (file: string): Promise<Uint8Array> => readFile(file);

export async function openFile(file: string): Promise<OpenFile> {
  const handle = await open(file, 'r');
  return {
    size: (await handle.stat()).size,
    read: async (into, position) => (await handle.read(into, 0, into.length, position)).bytesRead,
    close: () => handle.close(),
  };
}

export const isFolder = async (path: string): Promise<boolean> => (await stat(path)).isDirectory();

/** The names in a folder. One that does not exist has none. */
export function listFolder(dir: string): Promise<string[]> {
  return readdir(dir).catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? [] : Promise.reject(error)));
}

/** Makes the folder if need be, and throws unless files can be written to it. */
export async function ensureWritable(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  await access(dir, constants.W_OK);
}

export const renameFile = async (from: string, to: string): Promise<void> => rename(from, to);

export const removeFile = (file: string): Promise<void> => rm(file, { force: true });
