import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The Node 20 that `check:installs` fetches, which CI runs before the tests. */
const fetched = fileURLToPath(new URL('../../../.cache/node-20.19.0/node_modules/node/bin', import.meta.url));

/** One Node of each supported major version that this machine has, as [major, path]. */
export function installedNodes(): [number, string][] {
  const found = [fetched, ...(process.env.PATH ?? '').split(delimiter)].map((folder) => join(folder, 'node'));
  const majorOf = (node: string): number =>
    parseInt(spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout?.slice(1));
  const nodes = new Map([process.execPath, ...found.filter(existsSync)].map((node) => [majorOf(node), node]));
  return [...nodes].filter(([major]) => major >= 20);
}
