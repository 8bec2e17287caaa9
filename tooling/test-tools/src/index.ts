export { findTool } from './find-tool.ts';
export { scratchDir } from './scratch-dir.ts';
export { startProxy } from './start-proxy.ts';
export { installedNodes } from './installed-nodes.ts';

/** Tests on WebGPU compile hundreds of shaders, so they run only when asked for, as CI does in a step of its own. */
export const testsWebGpu = Boolean(process.env.X_TRAIN_TEST_WEBGPU);

/**
 * Node's flags for a program that imports the packages by name. `npm test` has just built them, so there it gets what
 * users install, which also starts faster. Otherwise it gets the sources.
 */
export const packageFlags = process.env.X_TRAIN_TEST_BUILD ? [] : ['--conditions=@x/source'];
export { hasTensorFlow } from './has-tensorflow.ts';
