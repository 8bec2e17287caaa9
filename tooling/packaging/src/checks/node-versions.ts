import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

/** The folders that put an npm of this major version first on PATH, with a Node that it supports. */
export async function fetchNpm(major: number): Promise<string[]> {
  const folder = join(root, '.cache', `npm-${major}`);
  const bin = join(folder, 'node_modules', '.bin');
  if (!existsSync(join(bin, 'npm'))) await run('npm', ['install', '--prefix', folder, '--no-save', `npm@${major}`], {});
  return [bin, dirname(process.execPath)];
}
