import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
/** What the bootstrap remembers between starts. */
export const stateDir = join(root, '.cache', 'bootstrap');
export const pnpmDir = join(root, '.cache', 'pnpm');
export const pnpmScript = join(pnpmDir, 'node_modules', 'pnpm', 'bin', 'pnpm.cjs');

/** The Node that the user started npm with. npm's PATH prefers the pinned one, once that is installed. */
export const usersNode = process.env.npm_node_execpath ?? process.execPath;
/** The Node that the build tools need, from the npm package `node`. */
export const pinnedNode = join(root, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
