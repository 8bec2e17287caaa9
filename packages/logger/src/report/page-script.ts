/** Runs in the browser. It is text so that no bundler can rename, or add to, what it refers to. */
export const PAGE_SCRIPT = `
const { charts, liveUntil, reloadMs } = JSON.parse(document.getElementById('data').textContent);
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 6 });

function format(value) {
  if (value == null) return '';
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(6));
  return size > 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential() : String(rounded);
}

// Lines have different steps, so the cursor reads each at its nearest point.
function nearestIndex(plot, series, index) {
  const values = plot.data[series];
  for (let away = 0; away < values.length; away++) {
    if (values[index - away] != null) return index - away;
    if (values[index + away] != null) return index + away;
  }
  return index;
}

function draw(holder, { lines }, logScale) {
  const tables = [];
  const bands = [];
  const series = [{ label: 'step', value: (_, step) => step ?? '' }];
  const shown = (values) => (logScale ? values.map((value) => (value > 0 ? value : null)) : values);
  for (const { label, color, steps, values, min, max } of lines) {
    tables.push([steps, ...[values, min, max].filter(Boolean).map(shown)]);
    const points = { show: steps.length <= 60, size: steps.length === 1 ? 9 : 5, fill: color };
    series.push({ label, stroke: color, width: 1.5, spanGaps: true, points, value: (_, value) => format(value) });
    if (!min) continue;
    const edge = { class: 'band', label, stroke: 'transparent', spanGaps: true, points: { show: false } };
    series.push({ ...edge }, { ...edge });
    bands.push({ series: [series.length - 1, series.length - 2], fill: color + '30' });
  }
  const toggleBand = (plot, index, { show }) => {
    if (show === undefined || series[index].class || !series[index + 1]?.class) return;
    for (const edge of [index + 1, index + 2]) plot.setSeries(edge, { show });
  };
  const axis = { stroke: '#64748b', grid: { stroke: '#eef2f6', width: 1 }, ticks: { show: false } };
  const wholeSteps = Array.from({ length: 48 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));
  const options = {
    width: holder.clientWidth,
    height: 230,
    series,
    bands,
    scales: { x: { time: false }, y: { distr: logScale ? 3 : 1 } },
    axes: [
      { ...axis, size: 30, incrs: wholeSteps, values: (_, ticks) => ticks.map(compact.format) },
      { ...axis, size: 56, values: (_, ticks) => ticks.map(format) },
    ],
    cursor: { dataIdx: nearestIndex },
    hooks: { setSeries: [toggleBand] },
  };
  return new uPlot(options, uPlot.join(tables), holder);
}

// Charts are drawn as they come into view, so a page of thousands opens at once.
document.querySelectorAll('.chart').forEach((card, index) => {
  const holder = card.querySelector('.plot');
  const logScale = card.querySelector('input');
  let plot;
  const redraw = () => {
    plot?.destroy();
    plot = draw(holder, charts[index], logScale.checked);
  };
  logScale.addEventListener('change', redraw);
  addEventListener('resize', () => plot?.setSize({ width: holder.clientWidth, height: plot.height }));
  const drawOnce = (entries) => !plot && entries.some((entry) => entry.isIntersecting) && redraw();
  new IntersectionObserver(drawOnce, { rootMargin: '2000px' }).observe(card);
});

// A reload would undo a zoom, so a click ends the reloading.
if (Date.now() < liveUntil) {
  const reload = setTimeout(() => location.reload(), reloadMs);
  addEventListener('pointerdown', () => clearTimeout(reload));
}
`;
