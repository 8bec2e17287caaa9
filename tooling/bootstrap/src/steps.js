import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { fingerprint } from './fingerprint.js';
import { pinnedNode, pnpmScript, root, tools, toolsDir, usersNode } from './paths.js';
import { runStep } from './processes.js';

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string} title
 * @property {() => string} state Changes whenever the step has to run again.
 * @property {() => Promise<boolean>} run
 */

/** The environment of our own tools: the pinned Node and pnpm come first. */
export const toolEnv = {
  ...process.env,
  PATH: [
    dirname(pinnedNode),
    join(root, 'node_modules', '.bin'),
    join(toolsDir, 'node_modules', '.bin'),
    process.env.PATH,
  ].join(delimiter),
  TURBO_TELEMETRY_DISABLED: '1',
};

/** @param {string[]} parents */
function projectsIn(...parents) {
  return parents
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => join(root, parent, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')));
}

/** @type {(folders: string[], ...names: string[]) => string[]} */
const inEach = (folders, ...names) => folders.flatMap((folder) => names.map((name) => join(folder, name)));

/** The tools appear by one rename, so this needs no lock. npx's cache would be left unusable by one interrupted download. */
export async function fetchTools() {
  const draft = mkdtempSync(join(root, '.cache', 'tools-'));
  try {
    const args = ['install', '--prefix', `.cache/${basename(draft)}`, '--no-save', '--no-audit', '--no-fund', ...tools];
    if (!(await runStep('npm', args, { cwd: root, shell: process.platform === 'win32' })))
      throw new Error('Fetching pnpm failed; see above. Start again once that is mended.');
    renameSync(draft, toolsDir);
  } catch (error) {
    if (!existsSync(toolsDir)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** @type {Step} */
export const install = {
  name: 'install',
  title: 'Installing dependencies',
  state() {
    const projects = [root, ...projectsIn('packages', 'apps', 'tooling')];
    const inputs = [...inEach([root], 'pnpm-lock.yaml', 'pnpm-workspace.yaml'), ...inEach(projects, 'package.json')];
    return `${fingerprint(inputs)} ${[pinnedNode, ...inEach(projects, 'node_modules')].map(existsSync)}`;
  },
  run() {
    const args = ['install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false'];
    // The package `node` fetches its binary in an install script.
    const flags = ['--ignore-scripts=false', '--config.update-notifier=false'];
    return runStep(usersNode, [pnpmScript, ...args, ...flags], { cwd: root, env: toolEnv });
  },
};

const kernels = join(root, 'packages', 'executor-cpu');

/** @type {Step} */
export const compileKernels = {
  name: 'kernels',
  title: 'Compiling the kernels',
  state() {
    const system = `${process.platform}-${process.arch}`;
    const isBuilt = readdirSync(join(kernels, 'lib')).some((name) => name.startsWith(system));
    // Without a compiler, the step is tried again when the PATH has changed.
    return `${fingerprint(inEach([kernels], 'kernels', 'build', 'src/instructions'))} ${isBuilt || process.env.PATH}`;
  },
  run: () => runStep(pinnedNode, [join(kernels, 'build', 'main.ts')], { cwd: root, env: toolEnv }),
};

/** @type {(name: string, ...flags: string[]) => Step} */
const building = (name, ...flags) => ({
  name,
  title: 'Building the packages',
  state: () =>
    fingerprint([
      ...inEach([root], 'pnpm-lock.yaml', 'turbo.json', 'tooling/presets'),
      ...inEach(projectsIn('packages', 'apps'), 'src', 'dist', 'package.json', 'tsconfig.json', 'tsup.config.ts'),
    ]),
  run() {
    const turbo = join(root, 'node_modules', 'turbo', 'bin', 'turbo');
    const args = [turbo, 'run', 'build', '--output-logs=errors-only', '--', ...flags];
    return runStep(pinnedNode, args, { cwd: root, env: toolEnv });
  },
});

export const build = building('build');
/** Declarations take most of a build's time. */
export const buildWithoutTypes = building('build-without-types', '--no-dts');
