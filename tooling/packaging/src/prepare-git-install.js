// Turns a clone into a working @x/train when npm installs it from git, which can only install a repository's root.
// The root's package.json points into packages/train; its siblings and their dependencies travel in
// packages/node_modules, where Node finds them from there.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

// Every install in a checkout runs this script too. npm sets this variable only while it prepares a git dependency.
const { _PACOTE_NO_PREPARE_: isGitInstall, ...inherited } = process.env;
// What npm was told for its own install of the clone is not meant for the installs below.
const env = Object.fromEntries(
  Object.entries(inherited).filter(([name]) => !/^npm_config_(force|include)$/.test(name)),
);

if (isGitInstall) {
  const scratch = mkdtempSync(join(tmpdir(), 'x-train-prepare-'));
  try {
    vendor(packCopy(join(scratch, 'workspace')), join(scratch, 'shared'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * Builds in a copy, as this folder's node_modules belongs to npm. Gives the tarballs.
 *
 * @param {string} copy
 */
function packCopy(copy) {
  cpSync('.', copy, { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
  execFileSync(process.execPath, ['tooling/bootstrap/src/main.js', 'pack', '--this-machine'], {
    cwd: copy,
    env,
    stdio: 'inherit',
  });
  return readdirSync(join(copy, 'tarballs'))
    .filter((name) => name.endsWith('.tgz'))
    .map((name) => join(copy, 'tarballs', name));
}

/**
 * @param {string[]} tarballs
 * @param {string} scratch
 */
function vendor(tarballs, scratch) {
  // The root's own dependencies (TensorFlow.js) are shared with the user's project. Empty packages stand in for them.
  const shared = Object.entries(JSON.parse(readFileSync('package.json', 'utf8')).dependencies);
  for (const [name, version] of shared) {
    mkdirSync(join(scratch, name), { recursive: true });
    writeFileSync(join(scratch, name, 'package.json'), JSON.stringify({ name, version }));
  }
  const flags = ['--prefix', 'packages', '--no-save', '--no-bin-links', '--ignore-scripts', '--no-audit', '--no-fund'];
  const standIns = shared.map(([name]) => join(scratch, name));
  const npm = String(process.env.npm_execpath);
  execFileSync(process.execPath, [npm, 'install', ...flags, ...tarballs, ...standIns], { env, stdio: 'inherit' });

  renameSync('packages/node_modules/@x/train/dist', 'packages/train/dist');
  for (const name of ['@x/train', ...shared.map(([name]) => name)]) {
    rmSync(join('packages/node_modules', name), { recursive: true });
  }
}
