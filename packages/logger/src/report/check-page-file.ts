import { inspect } from 'node:util';

/** The page replaces whatever is at its path, so a slip must not be able to name a log or a folder. */
export function checkPageFile(file: string): string {
  if (typeof file === 'string' && /\.html?$/i.test(file)) return file;
  throw new TypeError(`The report needs a file whose name ends in .html, not ${inspect(file)}.`);
}
