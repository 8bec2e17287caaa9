import { existsSync } from 'node:fs';
import { mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setupHome } from './installation.ts';

/**
 * A folder of the set-up home, filled on first use. A conda environment cannot be moved, so it is filled where it
 * will stay, and a link to it says that it is complete. The caller holds the set-up lock.
 */
export async function cachedFolder(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const link = join(setupHome(), name);
  if (existsSync(link)) return realpath(link);

  await forgetFolder(name);
  const folder = await mkdtemp(`${link}~`);
  await fill(folder);
  await symlink(folder, link, 'junction');
  return realpath(link);
}

/** Removes a cached folder, and what interrupted attempts at it left behind. */
async function forgetFolder(name: string): Promise<void> {
  const attempts = (await readdir(setupHome())).filter((entry) => entry.startsWith(`${name}~`));
  for (const entry of [name, ...attempts]) {
    await rm(join(setupHome(), entry), { recursive: true, force: true, maxRetries: 5 });
  }
}
