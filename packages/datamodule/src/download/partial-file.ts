import { randomBytes } from 'node:crypto';
import { constants, copyFile, readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

export const sizeOfFile = (file: string): Promise<number> =>
  stat(file).then(
    ({ size }) => size,
    () => 0,
  );

/**
 * The file that one download writes into. It begins as a copy of the most that an earlier download of the same content
 * left. That one is not written to, since it may still be running.
 */
export async function beginPartial(
  file: string,
  digest: string,
): Promise<{ partial: string; dropEarlier(): Promise<unknown> }> {
  const prefix = `${basename(file)}.${digest.slice(0, 8)}.`;
  const names = (await readdir(dirname(file))).filter((name) => name.startsWith(prefix) && name.endsWith('.partial'));
  const earlier = names.map((name) => join(dirname(file), name));
  const sizes = await Promise.all(earlier.map(sizeOfFile));
  const largest = earlier[sizes.indexOf(Math.max(...sizes))];
  const partial = join(dirname(file), `${prefix}${randomBytes(6).toString('hex')}.partial`);
  if (largest) await copyFile(largest, partial, constants.COPYFILE_FICLONE).catch(() => rm(partial, { force: true }));
  return { partial, dropEarlier: () => Promise.allSettled(earlier.map((path) => rm(path))) };
}
