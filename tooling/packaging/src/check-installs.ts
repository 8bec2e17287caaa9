// Tries each way to install the packages, in empty folders outside the checkout. It needs the tarballs of `npm run pack`.
// Arguments choose checks by a part of their name. The install from git sees only what is committed.
// NPM_VERSIONS=11,12 names the npm for the install from git, and that for the tarballs.
import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkJobs } from './checks/jobs.ts';
import { checkMetaPackage } from './checks/meta-package.ts';
import { fetchNodes, fetchNpm } from './checks/node-versions.ts';
import { Project } from './checks/project.ts';
import { checkSinglePackage } from './checks/single-package.ts';
import { checkSystem, SYSTEMS } from './checks/systems.ts';
import { checkTarball } from './checks/tarball.ts';
import { needsTensorFlow, packages, root, withSiblings } from './workspace.ts';

type Check = [name: string, run: (project: Project) => Promise<string>];

const nodes = await fetchNodes();
const oldest = nodes.slice(0, 1);
const singles = packages.filter((one) => !withSiblings(one).some(needsTensorFlow));

// The newest npm is the strictest. The single packages are installed by the npm on PATH.
const [gitNpm = 12, tarballNpm = 10] = process.env.NPM_VERSIONS?.split(',').map(Number) ?? [];

// The slowest come first.
const checks: Check[] = [
  ['from git', async (project) => checkMetaPackage(project.prefer(await fetchNpm(gitNpm)), 'From git', oldest)],
  [
    'from git, with no compiler',
    async (project) => checkMetaPackage(await project.withoutCompilers(), 'From git', oldest, 'wasm'),
  ],
  ['with pnpm', checkWithPnpm],
  ...Object.keys(SYSTEMS).map((name): Check => [`on ${name}`, (project) => checkSystem(project, name, oldest[0]!)]),
  [
    'with npm',
    async (project) =>
      checkMetaPackage(await project.prefer(await fetchNpm(tarballNpm)).withoutCompilers(), 'With npm', oldest),
  ],
  ...singles.map((one): Check => [`${one.shortName} alone`, (project) => checkSinglePackage(project, one, nodes)]),
  ...packages.map((one): Check => [`${one.shortName} tarball`, () => checkTarball(one)]),
  ['lock file', checkLockFile],
];

/** pnpm links its packages, which is the harder layout for Node to find them in. */
async function checkWithPnpm(project: Project): Promise<string> {
  await checkMetaPackage(project, 'With pnpm', oldest);
  await project.run('node_modules/.bin/x-train-setup');
  for (const [index, node] of nodes.entries()) await checkJobs(project, node, `node-${index}`);
  return '';
}

async function checkLockFile(): Promise<string> {
  assert.doesNotMatch(
    await readFile(join(root, 'pnpm-lock.yaml'), 'utf8'),
    /\btarball: /,
    'It holds download addresses.',
  );
  return '';
}

const filters = process.argv.slice(2);
const queue = checks.filter(([name]) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
assert(queue.length > 0, `No check has such a name. They are: ${checks.map(([name]) => name).join(', ')}.`);
const scratch = await mkdtemp(join(tmpdir(), 'x-train-installs-'));

async function work(): Promise<void> {
  for (let next; (next = queue.shift());) {
    const [name, check] = next;
    const start = performance.now();
    try {
      const remark = await check(await Project.create(scratch, name.replace(/\W+/g, '-')));
      console.log(`ok      ${name} (${((performance.now() - start) / 1000).toFixed(0)} s) ${remark}`.trimEnd());
    } catch (error) {
      console.log(`FAILED  ${name}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
}

// Installs wait for the network much of the time.
await Promise.all([work(), work(), work()]);
if (process.exitCode) console.log(`The projects are kept in ${scratch}.`);
else await rm(scratch, { recursive: true });
