// The build replaces this module by its result (see tsup.config.ts), so that only the sources need esbuild.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

/** Their code is part of every report, so their licences are too. */
const BUNDLED_LIBRARIES = ['preact', 'd3-array', 'fflate'];

let assets: { script: string; style: string } | undefined;

/** The page's script and style, each as one text. */
export function pageAssets(): { script: string; style: string } {
  return (assets ??= { script: licences() + bundle('main.tsx'), style: bundle('style/index.css') });
}

function bundle(entry: string): string {
  const entryPoints = [fileURLToPath(new URL(`page/${entry}`, import.meta.url))];
  return buildSync({ entryPoints, bundle: true, minify: true, write: false, target: 'es2022' }).outputFiles[0]!.text;
}

function licences(): string {
  const read = (name: string): string =>
    readFileSync(new URL(`../../node_modules/${name}/LICENSE`, import.meta.url), 'utf8');
  return BUNDLED_LIBRARIES.map((name) => `/* ${name}\n${read(name)}*/\n`).join('');
}
