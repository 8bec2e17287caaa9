// Packs every package into tarballs/. The packages must be built.
import { execFile } from 'node:child_process';
import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { run } from './run.ts';
import { packages, root, tarballDir } from './workspace.ts';

// An install from git serves only the machine that it is on, whose kernels are built already.
if (!process.argv.includes('--this-machine')) {
  const { stderr } = await promisify(execFile)(process.execPath, [
    join(root, 'packages/executor-cpu/build/main.ts'),
    'all',
  ]);
  process.stderr.write(stderr);
}

const drafts = join(tarballDir, 'drafts');
await rm(tarballDir, { recursive: true, force: true });
await mkdir(drafts, { recursive: true });
const filters = packages.flatMap(({ name }) => ['--filter', name]);
await run('pnpm', [...filters, 'pack', '--pack-destination', drafts], {
  cwd: root,
  shell: process.platform === 'win32',
});

for (const { shortName, version, tarball } of packages) {
  // pnpm adds the workspace's LICENSE to each package, but not its NOTICE.
  await run('tar', ['-xzf', `x-${shortName}-${version}.tgz`], { cwd: drafts });
  await copyFile(join(root, 'NOTICE'), join(drafts, 'package', 'NOTICE'));
  await run('tar', ['-czf', tarball, 'package'], { cwd: drafts });
  await rm(join(drafts, 'package'), { recursive: true });
  console.log(tarball);
}
await rm(drafts, { recursive: true });

// pnpm looks for a package's siblings in the registry, unless it is told where they are.
const overrides = Object.fromEntries(packages.map(({ name, tarball }) => [name, `file:${tarball}`]));
await writeFile(join(tarballDir, 'overrides.json'), JSON.stringify(overrides, null, 2));
