export { findTool, type ToolName } from './find-tool.ts';
export { scratchDir } from './scratch-dir.ts';
