// For the other packages of @x/train. Nothing here is kept from one release to the next.
export type { AddonTensor, Binding } from './addon/binding.ts';
export { loadAddon } from './addon/load-addon.ts';
export { mendBinding } from './addon/mend-binding.ts';
export { runOnAddon } from './addon/run-on-addon.ts';
export { currentInstallation, findAddon } from './setup/addon-package.ts';
export { cachedFolder } from './setup/cached-folder.ts';
export { fetchPackages } from './setup/fetch-addon.ts';
export { install, lockHome, type InstallOptions } from './setup/install.ts';
export { setupHome } from './setup/installation.ts';
export { missingForGpu } from './setup/missing-for-gpu.ts';
export { report } from './setup/report.ts';
export { say } from './setup/say.ts';
