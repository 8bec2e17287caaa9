import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Options } from 'tsup';

/**
 * The build that every package shares: ESM with declarations, one output file for each entry point. The exports that
 * have a `browser` condition are built a second time, into dist/browser, where `#platform/NAME` is NAME.browser.ts.
 */
export function library(entry: Record<string, string>, overrides: Options = {}): Options[] {
  const forNode: Options = {
    entry,
    format: 'esm',
    target: 'node20',
    // Without the paths, the declarations would take #platform/NAME for another package.
    dts: { compilerOptions: { customConditions: [], paths: { '#platform/*': ['./src/*.ts'] } } },
    clean: ['!browser/**'],
    removeNodeProtocol: false,
    ...overrides,
  };
  const { exports = {} } = JSON.parse(readFileSync('package.json', 'utf8'));
  const names = Object.values<{ browser?: string }>(exports).flatMap(({ browser }) =>
    browser ? basename(browser, '.js') : [],
  );
  if (names.length === 0) return [forNode];
  const forBrowsers: Options = {
    ...forNode,
    entry: Object.fromEntries(names.map((name) => [name, entry[name]!])),
    platform: 'browser',
    target: 'es2023',
    outDir: 'dist/browser',
    dts: false,
    clean: true,
  };
  return [forNode, forBrowsers];
}
