import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { type Package, withSiblings } from '../workspace.ts';
import type { Project } from './project.ts';

const FOR_BROWSERS = ['@x/events', '@x/collections'];

/** One package works with only its own dependencies, from `import` and from `require`, without TensorFlow. */
export async function checkSinglePackage(project: Project, single: Package, nodes: string[]): Promise<string> {
  if (single.name === '@x/logger') await project.followManual('One package');
  else await project.run('npm', 'install', ...withSiblings(single).map(({ tarball }) => tarball));

  assert(!existsSync(join(project.folder, 'node_modules', '@tensorflow')), 'It pulls in TensorFlow.');
  for (const file of ['LICENSE', 'NOTICE', 'README.md']) {
    assert(existsSync(join(project.folder, 'node_modules', single.name, file)), `It has no ${file}.`);
  }
  for (const node of nodes) {
    for (const loader of ['import', 'require']) await project.run(node, 'use-package.js', single.name, loader);
  }
  return FOR_BROWSERS.includes(single.name) ? bundleForBrowser(project, single.name) : '';
}

async function bundleForBrowser({ folder }: Project, name: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents: `export * from '${name}';`, resolveDir: folder },
    platform: 'browser',
    globalName: 'bundled',
    bundle: true,
    minify: true,
    write: false,
  });
  const { contents, text } = outputFiles[0]!;
  // This context has none of Node's globals.
  assert(runInNewContext(`${text}; Object.keys(bundled).length`) > 0, 'The bundle exports nothing.');
  const kB = (bytes: Uint8Array): string => `${(bytes.length / 1000).toFixed(1)} kB`;
  return `for a browser: ${kB(contents)} minified, ${kB(gzipSync(contents))} gzipped`;
}
