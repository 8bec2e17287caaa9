import { encode as encodePng } from 'fast-png';
import { rowShares, type ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { markup, type Html } from './html.ts';
import { colorOf, displayRank, shorten } from './plan-charts.ts';
import type { ReportRun } from './report-run.ts';

const MAX_TABLE_CLASSES = 40;
const MAX_TILES = 12;

/** The page's headline, for one run with few enough metrics. */
export function latestValueTiles(runs: readonly ReportRun[]): Html | undefined {
  if (runs.length !== 1 || runs[0]!.curves.size > MAX_TILES) return undefined;
  const tiles = [...runs[0]!.curves]
    .sort(([a], [b]) => displayRank(a) - displayRank(b))
    .map(
      ([name, { last }]) =>
        markup`<div><dt>${name}</dt><dd title="step ${last!.step}">${formatValue(last!.value, 4)}</dd></div>`,
    );
  return markup`<dl class="tiles">${tiles}</dl>`;
}

export function latestValuesTable(runs: readonly ReportRun[]): Html {
  const names = [...new Set(runs.flatMap(({ curves }) => [...curves.keys()]))];
  const rows = names
    .sort((a, b) => displayRank(a) - displayRank(b))
    .map((name) => {
      const cells = runs.map(({ curves }) => {
        const last = curves.get(name)?.last;
        return last ? markup`<td title="step ${last.step}">${formatValue(last.value, 6)}</td>` : markup`<td></td>`;
      });
      return markup`<tr><th>${name}</th>${cells}</tr>`;
    });
  return runsTable('latest', 'Latest values', runs, rows);
}

export function hyperparamsTable(runs: readonly ReportRun[]): Html {
  const names = new Set(runs.flatMap(({ details }) => [...details.hyperparams.keys()]));
  const rows = [...names].map((name) => {
    const values = runs.map(({ details }) => details.hyperparams.get(name));
    const cells = values.map((value) => markup`<td>${value}</td>`);
    return markup`<tr class="${new Set(values).size > 1 ? 'differs' : ''}"><th>${name}</th>${cells}</tr>`;
  });
  return runsTable('hyperparams', 'Hyperparameters', runs, rows);
}

export function matrixCard(matrix: ConfusionMatrixRecord, runName: string | undefined): Html {
  const body = matrix.labels.length > MAX_TABLE_CLASSES ? matrixPicture(matrix) : matrixTable(matrix);
  return markup`<section class="matrix"><h2>${matrix.name}${runName && ` · ${runName}`}</h2>
<p>True classes down, predicted across, at step ${matrix.step}</p>${body}</section>`;
}

function formatValue(value: number, digits: number): string {
  const rounded = shorten(value, digits);
  return value !== 0 && Math.abs(value) < 1e-4 ? rounded.toExponential() : String(rounded);
}

function runsTable(id: string, title: string, runs: readonly ReportRun[], rows: Html[]): Html {
  if (rows.length === 0) return markup``;
  const heads = runs.map(({ name }, i) => markup`<th style="color:${colorOf(i)}">${name}</th>`);
  const head = runs.length > 1 ? markup`<thead><tr><td></td>${heads}</tr></thead>` : undefined;
  const width = runs.length > 2 ? 'wide' : '';
  return markup`<section id="${id}" class="${width}"><h2>${title}</h2><table>${head}<tbody>${rows}</tbody></table></section>`;
}

function matrixTable({ labels, counts }: ConfusionMatrixRecord): Html {
  const rows = rowShares(counts).map((shares, row) => {
    const cells = shares.map((share, column) => {
      // The root makes a few mistakes visible beside a full diagonal.
      const shade = Math.sqrt(share);
      const ink = shade > 0.65 ? '#fff' : shade > 0 ? 'inherit' : '#b6bfcc';
      const style = `background:rgb(37 99 235/${shade.toFixed(2)});color:${ink}`;
      return markup`<td style="${style}">${shorten(counts[row]![column]!)}</td>`;
    });
    return markup`<tr><th>${labels[row]}</th>${cells}</tr>`;
  });
  const heads = labels.map((label) => markup`<th><span>${label}</span></th>`);
  const layout = labels.some(({ length }) => length > 3) ? 'long-labels' : '';
  return markup`<table class="${layout}"><thead><tr><td></td>${heads}</tr></thead><tbody>${rows}</tbody></table>`;
}

function matrixPicture({ labels, counts }: ConfusionMatrixRecord): Html {
  const size = labels.length;
  const data = new Uint8Array(size * size);
  rowShares(counts).forEach((shares, row) =>
    data.set(
      shares.map((share) => 255 - 255 * Math.sqrt(share)),
      row * size,
    ),
  );
  const png = Buffer.from(encodePng({ width: size, height: size, channels: 1, data })).toString('base64');
  return markup`<img alt="${size} classes; darker cells hold more of their row" src="data:image/png;base64,${png}">`;
}
