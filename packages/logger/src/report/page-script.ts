/** Runs in the browser. It is text so that no bundler can rename, or add to, what it refers to. */
export const PAGE_SCRIPT = `
const { charts, liveUntil, reloadMs } = JSON.parse(document.getElementById('data').textContent);
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 6 });

function format(value, digits) {
  if (value == null) return '';
  const size = Math.abs(value);
  const rounded = Number.isInteger(value) && size < 1e6 ? value : Number(value.toPrecision(digits));
  return size > 0 && (size < 1e-4 || size >= 1e6) ? rounded.toExponential() : String(rounded);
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

// A diverging run reaches sizes that the library's axes cannot, so it is given values near 1 and never the real ones.
function axisScale(lines, logScale) {
  if (logScale) return { toAxis: (value) => (value > 0 ? Math.log10(value) : null), fromAxis: (place) => 10 ** place };
  const sizes = lines.flatMap(({ values, min = [], max = [] }) => [...values, ...min, ...max].map(Math.abs));
  const unit = 10 ** Math.floor(Math.log10(sizes.reduce((a, b) => Math.max(a, b), 0))) || 1;
  return { toAxis: (value) => value / unit, fromAxis: (place) => place * unit };
}

// Powers of ten where the range holds enough of them, else round numbers between.
function logTicks(_plot, _axis, min, max) {
  const stride = Math.ceil((max - min) / 7) || 1;
  const factors = max - min > 2.5 ? [1] : max - min > 0.9 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9];
  const powers = Array.from({ length: 9 }, (_, i) => (Math.floor(min / stride) + i) * stride);
  const ticks = powers.flatMap((power) => factors.map((factor) => power + Math.log10(factor)));
  const inside = ticks.filter((tick) => tick >= min && tick <= max);
  return inside.length > 1 ? inside : [min, max];
}

function logRange(_plot, min, max) {
  const margin = (max - min) * 0.05 || 0.5;
  return min == null ? [0, 1] : [min - margin, max + margin];
}

function draw(holder, { lines }, logScale) {
  const { toAxis, fromAxis } = axisScale(lines, logScale);
  const tables = [];
  const bands = [];
  const series = [{ label: 'step', value: (_, step) => step ?? '' }];
  for (const { label, color, steps, values, min, max, latest } of lines) {
    tables.push([steps, ...[values, min, max].filter(Boolean).map((column) => column.map(toAxis))]);
    const points = { show: steps.length <= 60, size: steps.length === 1 ? 9 : 5, fill: color };
    const value = (_plot, place, _series, index) => format(index == null ? Number(latest) : place == null ? null : fromAxis(place), 4);
    series.push({ label, stroke: color, width: points.show ? 2 : 1.25, spanGaps: true, points, value });
    if (!min) continue;
    const edge = { class: 'band', label, stroke: 'transparent', spanGaps: true, points: { show: false } };
    series.push({ ...edge }, { ...edge });
    bands.push({ series: [series.length - 1, series.length - 2], fill: color + '30' });
  }
  const toggleBand = (plot, index, { show }) => {
    if (show === undefined || series[index].class || !series[index + 1]?.class) return;
    for (const edge of [index + 1, index + 2]) plot.setSeries(edge, { show });
  };
  const axis = { font: '11px system-ui, sans-serif', stroke: '#64748b', grid: { stroke: '#eef2f6', width: 1 }, ticks: { show: false } };
  const wholeSteps = Array.from({ length: 48 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));
  const options = {
    width: holder.clientWidth,
    height: 240,
    series,
    bands,
    scales: { x: { time: false }, y: logScale ? { range: logRange } : {} },
    legend: { markers: { width: 0, fill: (_, index) => series[index].stroke } },
    padding: [16, 12, 0, 0],
    axes: [
      { ...axis, size: 30, incrs: wholeSteps, values: (_, ticks) => ticks.map(compact.format) },
      { ...axis, size: 54, splits: logScale ? logTicks : undefined, values: (_, ticks) => ticks.map((tick) => format(fromAxis(tick), logScale ? 4 : 6)) },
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
