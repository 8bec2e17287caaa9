import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { toolsDir } from './paths.js';

/**
 * Runs `work` while no other process does. This is the operating system's lock that @x/distributed uses, taken here
 * directly because the packages are not built yet.
 *
 * @param {string} file
 * @param {() => void} onWait
 * @param {() => Promise<void>} work
 */
export async function withLock(file, onWait, work) {
  const fd = openSync(file, 'a+');
  const notice = setTimeout(onWait, 500);
  try {
    await createRequire(join(toolsDir, 'package.json'))('fs-native-extensions').waitForLock(fd);
  } catch (error) {
    // Alpine has no build of the addon, and some file systems have no locks.
    console.error(
      `set-up: There is no lock (${String(error).split('\n')[0]}), so let only one start set up at a time.`,
    );
  }
  clearTimeout(notice);
  await work().finally(() => closeSync(fd));
}
