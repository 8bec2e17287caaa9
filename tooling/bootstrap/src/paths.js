import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
/** What the bootstrap remembers between starts. */
export const stateDir = join(root, '.cache', 'bootstrap');
/** @type {(folder: string) => { packageManager: string, dependencies: Record<string, string> }} */
const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
/** What the bootstrap needs before the workspace is installed, and the folder that it keeps those versions in. */
export const tools = [
  manifestOf('.').packageManager,
  `fs-native-extensions@${manifestOf('packages/distributed').dependencies['fs-native-extensions']}`,
];
export const toolsDir = join(root, '.cache', tools.join('+'));
export const pnpmScript = join(toolsDir, 'node_modules', 'pnpm', 'bin', 'pnpm.cjs');

/** The Node that the user started npm with. npm's PATH prefers the pinned one, once that is installed. */
export const usersNode = process.env.npm_node_execpath ?? process.execPath;
/** The Node that the build tools need, from the npm package `node`. */
export const pinnedNode = join(root, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
