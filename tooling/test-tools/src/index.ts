export { findTool } from './find-tool.ts';
export { scratchDir } from './scratch-dir.ts';
export { startProxy } from './start-proxy.ts';
export { installedNodes } from './installed-nodes.ts';

/** Tests on WebGPU compile hundreds of shaders, so they run only when asked for, as CI does in a step of its own. */
export const testsWebGpu = Boolean(process.env.X_TRAIN_TEST_WEBGPU);
