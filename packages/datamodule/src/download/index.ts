export { download, type DownloadOptions } from './download.ts';
export type { DownloadProgress } from './progress.ts';
