import { randomUUID } from 'node:crypto';
import { mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Files } from './files.ts';

const MOST_BYTES = 2 ** 31 - 1;

async function readPart(path: string, offset = 0, length?: number): Promise<Uint8Array> {
  const entry = await stat(path);
  // A pipe or a device would never end.
  if (!entry.isFile()) throw new Error(`"${path}" is ${entry.isDirectory() ? 'a folder, ' : ''}not a file.`);
  const size = length ?? entry.size - offset;
  if (size < 0 || offset + size > entry.size) {
    throw new Error(`"${path}" is cut short: it has ${entry.size} bytes, and needs ${offset + Math.max(size, 0)}.`);
  }
  if (size > MOST_BYTES) throw new Error(`"${path}" has ${size} bytes to read at once. The limit is 2 GB.`);
  const bytes = new Uint8Array(size);
  const file = await open(path);
  try {
    for (let done = 0; done < size;) {
      const { bytesRead } = await file.read(bytes, done, size - done, offset + done);
      if (bytesRead === 0) throw new Error(`"${path}" was cut short while it was read.`);
      done += bytesRead;
    }
  } finally {
    await file.close();
  }
  return bytes;
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export const files: Files = {
  read: (path) => readPart(path),

  async readBeside(path, name, offset, length) {
    const outside = new Error(`"${path}" refers to "${name}", which is outside its folder.`);
    const folder = resolve(dirname(path));
    if (isAbsolute(name) || name.includes('\0') || !isWithin(folder, resolve(folder, name))) throw outside;
    const target = await realpath(resolve(folder, name)).catch((cause: unknown) => {
      throw new Error(`"${path}" needs the file "${name}" beside it, which cannot be opened.`, { cause });
    });
    // In a download cache, the model and its data are both links into one other folder.
    const homes = [await realpath(folder), dirname(await realpath(path))];
    if (!homes.some((home) => isWithin(home, target))) throw outside;
    return readPart(target, offset, length);
  },

  async write(path, bytes) {
    await mkdir(dirname(path), { recursive: true });
    const draft = `${path}.${randomUUID()}.tmp`;
    try {
      await writeFile(draft, bytes);
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  },
};
