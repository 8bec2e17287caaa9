export { findTool } from './find-tool.ts';
export { scratchDir } from './scratch-dir.ts';
