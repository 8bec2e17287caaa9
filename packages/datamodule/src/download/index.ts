export { download } from '#platform/download/download';
export type { DownloadOptions } from './download.ts';
export type { DownloadProgress } from './progress.ts';
