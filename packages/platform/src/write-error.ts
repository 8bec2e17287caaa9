/** What follows the final name while a file is being written. */
export const TEMPORARY_SUFFIX = /\.[0-9a-f]{12}\.tmp$/;

const cures: Record<string, string> = {
  ENOSPC: 'The disk is full: free some space or choose another folder.',
  EDQUOT: 'The disk quota is used up: free some space or choose another folder.',
  EFBIG: 'The file is larger than the file system or `ulimit -f` allows: raise the limit or choose another folder.',
  EACCES: 'The folder is not writable: change its permissions or choose another.',
  EPERM: 'The folder is not writable: change its permissions or choose another.',
  EROFS: 'The file system is read-only: choose another folder.',
  ENOTDIR: 'A part of the path is a file: choose another folder.',
  EEXIST: 'A part of the path is a file: choose another folder.',
  QuotaExceededError: "The browser's storage for this site is full: keep fewer checkpoints, or clear the site's data.",
  SecurityError: 'The browser gives this page no storage: allow it for the site, or do without saving.',
};

/** Wraps a file system error with its cure, keeping its `code`. */
export function writeError(path: string, cause: unknown): Error {
  const { code = '', message: reason } = cause as NodeJS.ErrnoException;
  const cure = cures[code] ?? cures[(cause as Error).name] ?? '';
  const message = `Cannot write ${path} (${reason ?? cause}). ${cure}`.trim();
  return Object.assign(new Error(`${message} Earlier files are unchanged.`, { cause }), { code });
}
