import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type Installation, readInstallation, setupHome } from './installation.ts';

export const ADDON = '@tensorflow/tfjs-node-gpu';
export const ADDON_VERSION = '4.22.0';
/** The folder of the set-up home that holds the package for projects that lack it. */
export const FETCHED_ADDON = `package-${ADDON_VERSION}`;

const require = createRequire(import.meta.url);

/** The project's own copy of the addon's package, an optional peer. */
function projectAddon(): string | undefined {
  try {
    const manifest = require.resolve(`${ADDON}/package.json`);
    return (require(manifest) as { version: string }).version === ADDON_VERSION ? dirname(manifest) : undefined;
  } catch {
    return undefined;
  }
}

/** The folder with the addon's JavaScript and C++: the project's copy, else the one that set-up fetched. */
export function findAddon(): string | undefined {
  const fetched = join(setupHome(), FETCHED_ADDON, 'node_modules', ADDON);
  return projectAddon() ?? (existsSync(fetched) ? fetched : undefined);
}

/** Where the package's own install script puts things. */
export function stockInstallation(addon: string): Installation {
  const binding = join(addon, 'lib', 'napi-v8', 'tfjs_binding.node');
  return { origin: 'stock installer', libtensorflow: join(addon, 'deps'), binding };
}

/** What the install script made in the project itself, if it was allowed to run there. */
export function projectInstallation(): Installation | undefined {
  const addon = projectAddon();
  const installation = addon === undefined ? undefined : stockInstallation(addon);
  return installation && existsSync(installation.binding) ? installation : undefined;
}

/** The installation that training uses. */
export function currentInstallation(): Installation | undefined {
  return readInstallation() ?? projectInstallation();
}
