export { findTool } from './find-tool.ts';
export { scratchDir } from './scratch-dir.ts';
export { startProxy } from './start-proxy.ts';
export { installedNodes } from './installed-nodes.ts';
