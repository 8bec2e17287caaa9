export { currentInstallation, findAddon } from './addon-package.ts';
export { cachedFolder } from './cached-folder.ts';
export { fetchPackages } from './fetch-addon.ts';
export { install, lockHome, type InstallOptions } from './install.ts';
export { installKernels, lacksKernels } from './kernels.ts';
export { report } from './report.ts';
export { say } from './say.ts';
