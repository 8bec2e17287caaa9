import { realpath, stat } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { checkNameBeside, outsideError } from './name-beside.ts';

/** Hugging Face's cache keeps a model as links in CACHE/models--NAME/snapshots, to its own blobs and to CACHE/blobs. */
function blobFolders(folder: string): string[] {
  const [, cache, repository] = /^(.*)[/\\](models--[^/\\]+)[/\\]snapshots[/\\]/.exec(folder) ?? [];
  return repository ? [join(cache!, repository, 'blobs'), join(cache!, 'blobs')] : [];
}

/** The path of the file that the one at `path` calls `name`. A name or a link that leads out of its folder is refused. */
export async function fileBeside(path: string, name: string): Promise<string> {
  checkNameBeside(path, name);
  const beside = join(dirname(path), name);
  const target = await realpath(beside).catch((cause: unknown) => {
    throw new Error(`${path} needs the file ${JSON.stringify(name)} beside it, which is missing.`, { cause });
  });
  // In a download cache, a model and its parts are all links into one other folder.
  const folder = await realpath(dirname(path));
  const homes = [folder, dirname(await realpath(path)), ...blobFolders(folder)];
  const isInside = homes.some((home) => target.startsWith(home.endsWith(sep) ? home : home + sep));
  if (isInside && (await stat(target)).isFile()) return beside;
  throw outsideError(path, name);
}
