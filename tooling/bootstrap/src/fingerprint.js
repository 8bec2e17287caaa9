import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/**
 * A hash of the names and contents of files, and of all files in folders. A missing path counts as empty.
 *
 * @param {string[]} paths
 */
export function fingerprint(paths) {
  const hash = createHash('sha256');
  /** @param {string} path */
  function add(path) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) add(join(path, name));
    else if (stats) hash.update(`${path}\0${stats.size}\0`).update(readFileSync(path));
  }
  paths.forEach(add);
  return hash.digest('hex');
}
