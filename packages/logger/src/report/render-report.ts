import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Html, markup, scriptJson } from './html.ts';
import { PAGE_SCRIPT } from './page-script.ts';
import { PAGE_STYLE } from './page-style.ts';
import { planCharts, startsInLogScale } from './plan-charts.ts';
import type { ReportRun } from './report-run.ts';
import { hyperparamsTable, latestValuesTable, latestValueTiles, matrixCard } from './tables.ts';

/** A killed run stays marked as running, so its page must stop reloading by itself. */
const LIVE_FOR_MS = 3_600_000;
const SHORTEST_RELOAD_MS = 2000;
const HINT = 'Drag over a chart to zoom, double-click to reset, click a name to hide its line.';
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

interface PageOptions {
  title: string;
  status?: string;
  /** How often an open page reloads, while the run goes on. */
  reloadMs?: number;
}

/** The whole page, with its data and its chart library inside. */
export function renderReport(runs: readonly ReportRun[], { title, status, reloadMs }: PageOptions): string {
  const charts = planCharts(runs);
  const now = new Date();
  const data = {
    charts,
    liveUntil: reloadMs === undefined ? 0 : now.getTime() + LIVE_FOR_MS,
    reloadMs: Math.max(reloadMs ?? 0, SHORTEST_RELOAD_MS),
  };
  const steps = runs.flatMap(({ curves }) => [...curves.values()].map(({ last }) => last?.step ?? 0));
  const facts = [
    steps.length > 0 ? `step ${steps.reduce((a, b) => Math.max(a, b)).toLocaleString('en')}` : 'no metrics yet',
    `written ${now.toISOString().slice(0, 19).replace('T', ' ')} UTC`,
  ];
  const badge = status && markup`<span class="status" data-status="${status}">${status}</span>`;
  const tiles = latestValueTiles(runs);
  const chartCards = charts.map(
    (
      chart,
    ) => markup`<section class="chart"><h2>${chart.title}</h2><label><input type="checkbox" ${startsInLogScale(chart) ? 'checked' : ''}> log scale</label>
<div class="plot"></div>${chart.notes.map((note) => markup`<p class="warning">${note}</p>`)}</section>`,
  );
  const matrixCards = runs.flatMap(({ name, details }) =>
    [...details.matrices.values()].map((matrix) => matrixCard(matrix, runs.length > 1 ? name : undefined)),
  );

  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title>
<style>${chartLibrary('uPlot.min.css')}${new Html(PAGE_STYLE)}</style>
<header><h1>${title}</h1>${badge}<p>${facts.join(' · ')}</p></header>
${tiles}
<main class="cards">${chartCards}${tiles ? '' : latestValuesTable(runs)}${hyperparamsTable(runs)}${matrixCards}</main>
<footer><p>${charts.length > 0 ? HINT : ''}</p></footer>
<script id="data" type="application/json">${scriptJson(data)}</script>
<script>${chartLibrary('uPlot.iife.min.js')}</script>
<script>${new Html(PAGE_SCRIPT)}</script>
</html>
`.text;
}

function chartLibrary(file: string): Html {
  return new Html(readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), 'utf8'));
}
