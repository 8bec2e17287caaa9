// `npm run bench:gpu`: packs the GPU's tests and benchmark for a Linux machine that has JAX and PyTorch, and no Node or network.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';

const MAX_MIB = 64;
const RUN = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export HF_HUB_OFFLINE=1 ORT_DISABLE_TELEMETRY=1
exec "$here/node" "$here/main.mjs" "$@"
`;

/** Inside a bundle, TensorFlow.js cannot be looked up by its name. */
const bundledTfjs: Plugin = {
  name: 'bundled-tfjs',
  setup: (bundler) =>
    bundler.onLoad({ filter: /reach-layers\.ts$/ }, () => ({
      contents: "export const reachLayers = (functions) => Object.assign(require('@tensorflow/tfjs-core'), functions);",
    })),
};

if (process.platform !== 'linux') throw new Error("The pack holds this machine's Node, so make it on Linux.");
const root = fileURLToPath(new URL('../../../..', import.meta.url));
const archive = resolve(process.argv[2] ?? join(root, '.cache', 'gpu-bench.tar.xz'));
const scratch = mkdtempSync(join(tmpdir(), 'x-train-gpu-'));
const folder = join(scratch, 'gpu-bench');

/** Copies a package with all that it needs here. pnpm keeps a package's dependencies beside it. */
function copyPackage(name: string, modules: string): void {
  const copy = join(folder, 'node_modules', name);
  if (existsSync(copy) || !existsSync(join(modules, name))) return;
  const source = realpathSync(join(modules, name));
  cpSync(source, copy, { recursive: true, filter: (path) => !/prebuilds\/(?!linux)/.test(path) });
  const manifest = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8')) as Record<string, object>;
  for (const needed of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }))
    copyPackage(needed, source.slice(0, -name.length));
}

try {
  await build({
    ...{ bundle: true, platform: 'node', format: 'esm', conditions: ['@x/source'], plugins: [bundledTfjs] },
    entryPoints: [fileURLToPath(new URL('main.ts', import.meta.url))],
    outfile: join(folder, 'main.mjs'),
    external: ['koffi', 'sharp'],
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
  for (const name of ['koffi', 'fs-native-extensions'])
    copyPackage(name, join(root, 'packages/distributed/node_modules'));
  for (const part of ['package.json', 'lib'])
    cpSync(join(root, 'packages/executor-cpu', part), join(folder, 'node_modules/@x/executor-cpu', part), {
      recursive: true,
    });
  for (const script of ['step_time.py', 'published_time.py', 'gpu_step_time.py'])
    cpSync(join(root, 'tooling/benchmark', script), join(folder, script));
  execFileSync('strip', ['-o', join(folder, 'node'), process.execPath]);
  writeFileSync(join(folder, 'run'), RUN, { mode: 0o755 });
  execFileSync('tar', ['-cJf', archive, '-C', scratch, 'gpu-bench'], { env: { ...process.env, XZ_OPT: '-2 -T0' } });
} finally {
  rmSync(scratch, { recursive: true });
}

const mib = statSync(archive).size / 2 ** 20;
if (mib >= MAX_MIB) throw new Error(`${archive} has ${mib.toFixed(1)} MiB, and must have under ${MAX_MIB}.`);
console.log(
  `${archive} has ${mib.toFixed(1)} MiB. On the machine with the GPU, unpack it with tar -xf and start gpu-bench/run.`,
);
