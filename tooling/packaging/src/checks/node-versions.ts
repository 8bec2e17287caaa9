import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../run.ts';
import { root } from '../workspace.ts';

/** The paths of Node 20.19, 22 and 24. The last is the one that runs this script. */
export async function fetchNodes(): Promise<string[]> {
  const older = ['20.19.0', '22'].map(async (version) => {
    const folder = join(root, '.cache', `node-${version}`);
    const node = join(folder, 'node_modules', 'node', 'bin', 'node');
    if (!existsSync(node)) await run('npm', ['install', '--prefix', folder, '--no-save', `node@${version}`], {});
    return node;
  });
  return [...(await Promise.all(older)), process.execPath];
}
