import { basename, dirname, parse } from 'node:path';
import { writeAtomicallySync } from '@x/platform';
import { pageAssets } from './page-assets.ts';
import type { PageData } from './page-data.ts';
import { asTrial, toPageRanking, type Ranking } from './ranking.ts';
import type { ReportRun } from './report-run.ts';
import { toPageRuns } from './to-page-runs.ts';

/** The page may load nothing but itself, which it does in a frame to get news. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; frame-src 'self' file:";

interface PageOptions {
  title: string;
  /** How often the file will be written again, if it will. */
  refreshMs: number | undefined;
  ranking?: Ranking;
}

/** Writes the whole page, with its data, script and style inside, to an absolute path. Gives its length. */
export function writePage(
  file: string,
  runs: readonly ReportRun[],
  { title, refreshMs, ranking }: PageOptions,
): number {
  const dir = dirname(file);
  const pageRuns = toPageRuns(runs, dir).map((run, i) => (ranking ? asTrial(ranking, runs[i]!, run, dir) : run));
  const data: PageData = {
    title,
    writtenAt: Date.now(),
    refreshMs: refreshMs ?? null,
    runs: pageRuns,
    ranking: ranking ? toPageRanking(ranking, runs, dir) : null,
  };
  const { script, style } = pageAssets();
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeText(tabTitle(String(title), file))}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<noscript>This report needs JavaScript.</noscript>
<div id="report"></div>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
  writeAtomicallySync(file, page);
  return page.length;
}

/** Many runs share a title, so the tab also names the end of the file's path. */
function tabTitle(title: string, file: string): string {
  const { dir, name } = parse(file);
  const place = name === 'report' ? [basename(dirname(dir)), basename(dir)] : [basename(dir), name];
  return [...place, place.join('/')].includes(title) ? place.join('/') : `${title} · ${place.join('/')}`;
}

function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
