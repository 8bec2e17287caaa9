import { pathToFileURL } from 'node:url';
import type { Plugin } from 'esbuild';
import { library } from '../../tooling/presets/tsup.ts';

/** Bundles the report's page once, here, and ships the result as a constant. */
const inlinePageAssets: Plugin = {
  name: 'inline-page-assets',
  setup(build) {
    build.onLoad({ filter: /page-assets\.ts$/ }, async ({ path }) => {
      const { pageAssets } = await import(pathToFileURL(path).href);
      return { contents: `export const pageAssets = () => (${JSON.stringify(pageAssets())});` };
    });
  },
};

export default library(
  { index: 'src/index.ts', 'report-command': 'src/report/command.ts' },
  { esbuildPlugins: [inlinePageAssets] },
);
