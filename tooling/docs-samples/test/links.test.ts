import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { readPages, samplesIn } from './find-samples.ts';

const root = join(import.meta.dirname, '../../..');
const parse = (markdown: string) => new MarkdownIt().parse(markdown, {});

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(markdown: string): string[] {
  return parse(markdown)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

function linksOf(page: string, markdown: string): { link: string; file: string; anchor: string | undefined }[] {
  return parse(markdown)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String)
    .filter((link) => !/^https?:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#');
      return { link, file: path ? join(dirname(page), path) : page, anchor };
    });
}

function brokenLinks(pages: Map<string, string>): string[] {
  return [...pages].flatMap(([page, markdown]) =>
    linksOf(page, markdown)
      .filter(({ file, anchor }) =>
        anchor ? !anchorsOf(pages.get(file) ?? '').includes(anchor) : !existsSync(join(root, file)),
      )
      .map(({ link }) => `${page}: ${link}`),
  );
}

test('every link between pages leads to a file, and to a heading in it', () => {
  const faulty = '# A `b`, c\n[good](#a-b-c) [bad](#b) ![bad](none.png) [bad](../README.md#none)';
  const pages = readPages(root).set('docs/faulty.md', faulty);
  expect(brokenLinks(pages)).toEqual(['#b', 'none.png', '../README.md#none'].map((to) => `docs/faulty.md: ${to}`));
});

test('the README leads to every page of the manual, and to every package', () => {
  const pages = readPages(root);
  const linked = linksOf('README.md', pages.get('README.md')!).map(({ file }) => file);
  const wanted = [...pages.keys()].filter((page) => /^(docs|packages)/.test(page));
  expect(wanted.filter((page) => !linked.includes(page.replace('/README.md', '')))).toEqual([]);
});

test('every page of the manual that the code names is there', () => {
  const files = globSync('{packages,apps,tooling}/*/src/**/*.{ts,js}', { cwd: root });
  const named = files.flatMap((file) => readFileSync(join(root, file), 'utf8').match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named).toContain('docs/install.md');
  expect(named.filter((page) => !existsSync(join(root, page)))).toEqual([]);
});

test('each guide has one program to run', () => {
  const guides = [...readPages(root)].filter(([page]) => page.startsWith('docs/guides/'));
  expect(guides.length).toBeGreaterThan(0);
  expect(guides.filter(([page, text]) => samplesIn(page, text).length !== 1).map(([page]) => page)).toEqual([]);
});
