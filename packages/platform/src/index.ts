export { AsyncContext } from '#platform/async-context';
export { fileBeside } from '#platform/file-beside';
export {
  baseName,
  ensureWritable,
  isFolder,
  joinPath,
  listFolder,
  openFile,
  readBytes,
  removeFile,
  renameFile,
} from '#platform/files';
export { allocateBytes, inspect, IS_NODE, sha256 } from '#platform/host';
export { sha256Aside } from '#platform/sha256-aside';
export { writeAtomically, writeAtomicallySync } from '#platform/write-atomically';
export { halfToFloat } from './half-to-float.ts';
export { storageKey } from './storage-key.ts';
export { needsNode } from './needs-node.ts';
export type { OpenFile } from './open-file.ts';
export { TEMPORARY_SUFFIX, writeError } from './write-error.ts';
