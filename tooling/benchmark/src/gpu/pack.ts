// `npm run bench:gpu`: packs the GPU's tests and benchmark for a Linux machine that has PyTorch, and no Node or network.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';

const MAX_MIB = 60;
const RUN = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export ORT_DISABLE_TELEMETRY=1 LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/lib" XDG_RUNTIME_DIR="\${XDG_RUNTIME_DIR:-/tmp}"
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
const vulkan = /libvulkan\.so\.1 .*=> (.*)/.exec(execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }))?.[1];
if (!vulkan) throw new Error("The pack holds Vulkan's loader. Install libvulkan1.");
const scratch = mkdtempSync(join(tmpdir(), 'x-train-gpu-'));
const folder = join(scratch, 'gpu-bench');

/** pnpm keeps a package's dependencies beside it. */
function copyPackage(name: string, dependent: string): void {
  const modules = join(realpathSync(join(root, 'packages/executor-onnx/node_modules', dependent)), '..');
  const isForAnother = (path: string): boolean =>
    /napi-v6\/./.test(path) && !new RegExp(`napi-v6/linux(/${process.arch}|$)`).test(path);
  cpSync(realpathSync(join(modules, name)), join(folder, 'node_modules', name), {
    recursive: true,
    filter: (path) => !isForAnother(path),
  });
}

try {
  mkdirSync(join(folder, 'lib'), { recursive: true });
  await build({
    ...{ bundle: true, platform: 'node', format: 'esm', conditions: ['@x/source'], plugins: [bundledTfjs] },
    entryPoints: [fileURLToPath(new URL('main.ts', import.meta.url))],
    outfile: join(folder, 'main.mjs'),
    external: ['koffi', 'sharp'],
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
  for (const name of ['onnxruntime-node', 'onnxruntime-common']) copyPackage(name, 'onnxruntime-node');
  for (const name of ['koffi', `@koromix/koffi-linux-${process.arch}`]) copyPackage(name, 'koffi');
  for (const script of ['step_time.py', 'gpu_step_time.py'])
    cpSync(join(root, 'tooling/benchmark', script), join(folder, script));
  cpSync(realpathSync(vulkan), join(folder, 'lib', 'libvulkan.so.1'));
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
