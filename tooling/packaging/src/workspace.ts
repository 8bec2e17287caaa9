import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url)).replace(/[\\/]$/, '');
export const tarballDir = join(root, 'tarballs');

interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  exports: Record<string, string | { '@x/source': string; types: string }>;
  bin?: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export interface Package extends Manifest {
  /** The name without the scope. */
  shortName: string;
  folder: string;
  tarball: string;
  /** What users can import, such as '@x/train/table', with its files. */
  entries: { specifier: string; source: string; types: string }[];
}

/** The packages that are published. */
export const packages: Package[] = readdirSync(join(root, 'packages')).flatMap((shortName) => {
  const folder = join(root, 'packages', shortName);
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
  if (manifest.private) return [];
  const entries = Object.entries(manifest.exports).flatMap(([subpath, files]) =>
    typeof files === 'string'
      ? []
      : {
          specifier: manifest.name + subpath.slice(1),
          source: join(folder, files['@x/source']),
          types: join(folder, files.types),
        },
  );
  return { ...manifest, shortName, folder, entries, tarball: join(tarballDir, `x-${shortName}.tgz`) };
});

export function packageNamed(name: string): Package {
  const found = packages.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`The workspace has no package ${name}.`);
  return found;
}

/** A package and all packages of ours that it needs. */
export function withSiblings(start: Package): Package[] {
  const siblings = Object.keys(start.dependencies ?? {}).filter((name) => name.startsWith('@x/'));
  return [...new Set([start, ...siblings.map(packageNamed).flatMap(withSiblings)])];
}

export function needsTensorFlow({ dependencies, peerDependencies }: Package): boolean {
  return Object.keys({ ...dependencies, ...peerDependencies }).some((name) => name.startsWith('@tensorflow/'));
}
