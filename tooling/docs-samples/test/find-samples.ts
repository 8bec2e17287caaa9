import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';

const PAGES = ['README.md', 'docs/*.md', '{packages,apps}/*/README.md'];

export interface Sample {
  /** The page's path in the repository. */
  page: string;
  /** The page's line on which the code starts, from 1. */
  line: number;
  code: string;
}

/** The TypeScript blocks of one page, those inside lists and quotes included. */
export function samplesIn(page: string, markdown: string): Sample[] {
  return new MarkdownIt()
    .parse(markdown, {})
    .filter(({ type, info }) => type === 'fence' && /^(ts|typescript)\b/.test(info.trim()))
    .map(({ map, content }) => ({ page, line: map![0] + 2, code: content }));
}

/** The samples of the manual and of every README. */
export function findSamples(root: string): Sample[] {
  return globSync(PAGES, { cwd: root })
    .sort()
    .flatMap((page) => samplesIn(page, readFileSync(join(root, page), 'utf8')));
}
