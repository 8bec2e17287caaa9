import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';

const PAGES = ['README.md', 'docs/*.md', 'docs/{guides,reference}/*.md', '{packages,apps}/*/README.md'];

export interface Sample {
  /** The page's path in the repository. */
  page: string;
  /** The page's line on which the code starts, from 1. */
  line: number;
  language: string;
  /** The name in a first line such as `// trial.mjs`. The reader saves such a block, for other blocks to use. */
  fileName: string | undefined;
  code: string;
}

/** The code blocks of one page, those inside lists and quotes included. */
export function blocksIn(page: string, markdown: string): Sample[] {
  return new MarkdownIt()
    .parse(markdown, {})
    .filter(({ type }) => type === 'fence')
    .map(({ map, info, content }) => ({
      page,
      line: map![0] + 2,
      language: info.trim().split(' ')[0]!.replace('typescript', 'ts').replace('javascript', 'js'),
      fileName: /^(?:\/\/|<!--) ([\w-]+\.\w+)(?: -->)?\n/.exec(content)?.[1],
      code: content,
    }));
}

/** The blocks of one page that are programs to run. */
export function samplesIn(page: string, markdown: string): Sample[] {
  return blocksIn(page, markdown).filter(({ language, fileName }) => /^[jt]s$/.test(language) && !fileName);
}

/** The text of the manual's pages and of every README, by path. */
export function readPages(root: string): Map<string, string> {
  const pages = globSync(PAGES, { cwd: root }).sort();
  return new Map(pages.map((page) => [page, readFileSync(join(root, page), 'utf8')]));
}
