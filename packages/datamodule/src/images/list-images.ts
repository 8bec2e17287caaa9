import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../check.ts';

/** The paths under a folder, in the same order on every machine. */
export interface ImageList {
  /** The PNG and JPEG files. */
  files: string[];
  /** The other files, apart from hidden ones. */
  ignored: string[];
}

const PICTURE = /\.(png|jpe?g|jpe|jfif)$/i;

/** What operating systems, archivers and file servers leave in a folder, thumbnails among it. */
const HIDDEN = /^(\.|__MACOSX$|@eaDir$|Thumbs\.db$|desktop\.ini$)/i;

async function walk(folder: string, ancestors: readonly string[], list: ImageList): Promise<void> {
  const target = await realpath(folder);
  if (ancestors.includes(target)) throw new Error(`${folder} is a link to a folder above it`);
  const entries = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !HIDDEN.test(name))
    // macOS spells accented names differently, which would change the order.
    .map((entry) => ({ entry, key: entry.name.normalize() }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  for (const { entry } of entries) {
    const path = join(folder, entry.name);
    // A broken link counts as a file, so that reading it names it.
    const kind = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
    if (kind?.isDirectory()) await walk(path, [...ancestors, target], list);
    else if (PICTURE.test(entry.name) && (kind?.isFile() ?? true)) list.files.push(path);
    else list.ignored.push(path);
  }
}

/** Finds the pictures in a folder and in those below it, by their extensions in any letter case. It follows links. */
export async function listImages(folder: string): Promise<ImageList> {
  const list: ImageList = { files: [], ignored: [] };
  try {
    await walk(folder, [], list);
  } catch (cause) {
    throw new Error(`Cannot list the pictures in ${folder}: ${messageOf(cause)}. Check that path.`, { cause });
  }
  return list;
}
