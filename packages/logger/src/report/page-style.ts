export const PAGE_STYLE = `
body { margin: 0 auto; max-width: 1500px; padding: clamp(12px, 2vw, 24px); background: #f4f6f9; color: #1e293b; font: 14px system-ui, sans-serif; font-variant-numeric: tabular-nums; }
header { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; }
header p { margin: 0; }
header > :nth-last-child(2) { margin-right: auto; }
h1 { margin: 0; font-size: 24px; overflow-wrap: anywhere; }
h2 { margin: 0 0 8px; font-size: 15px; overflow-wrap: anywhere; }
p { margin: 4px 0 8px; color: #64748b; font-size: 12px; }
.status { padding: 3px 10px; border-radius: 12px; background: #fee2e2; color: #991b1b; font-size: 12px; }
.status[data-status=success] { background: #dcfce7; color: #166534; }
.status[data-status=running] { background: #dbeafe; color: #1e40af; }
.status[data-status=pruned] { background: #e2e8f0; color: #334155; }
.status[data-status=aborted] { background: #fef3c7; color: #92400e; }
section, .tiles div { min-width: 0; border: 1px solid #e2e8f0; border-radius: 10px; background: #fff; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 8px; margin: 16px 0 0; }
.tiles div { padding: 10px 14px; overflow-wrap: anywhere; }
.tiles dt { color: #64748b; font-size: 12px; }
.tiles dd { margin: 2px 0 0; font-size: 18px; font-weight: 600; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(380px, 100%), 1fr)); gap: 16px; margin: 16px 0; }
section { position: relative; overflow-x: auto; padding: 16px; }
.wide { grid-column: 1 / -1; }
.chart h2 { margin-right: 80px; }
.chart label { position: absolute; top: 14px; right: 16px; display: flex; align-items: center; gap: 2px; color: #64748b; font-size: 12px; cursor: pointer; }
.plot { min-height: 250px; }
.warning { color: #b91c1c; }
section > table { width: 100%; border-collapse: collapse; }
section > table :is(th, td) { min-width: 4em; padding: 6px 8px; border-bottom: 1px solid #eef2f6; text-align: right; overflow-wrap: anywhere; }
section > table tbody th { min-width: 9em; text-align: left; font-weight: 400; color: #475569; }
#latest td { white-space: nowrap; }
.differs { background: #fefce8; }
.matrix > table :is(th, td) { min-width: 0; padding: 4px; border: 0; border-radius: 4px; text-align: center; font-size: 12px; font-weight: 400; overflow-wrap: normal; }
.matrix > table th { color: #64748b; white-space: nowrap; }
.matrix > table tbody th { text-align: right; }
.long-labels thead th { vertical-align: bottom; }
.long-labels thead span { writing-mode: vertical-rl; rotate: 180deg; }
.matrix img { width: 100%; image-rendering: pixelated; }
.uplot { font-family: inherit; }
.u-legend { font-size: 12px; text-align: left; }
.u-legend tbody { display: grid; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 0 16px; }
.u-legend.u-inline tr { display: flex; margin: 0; }
.u-legend.u-inline th { display: flex; align-items: center; padding: 2px 0; font-weight: 400; overflow-wrap: anywhere; }
.u-legend.u-inline th::after { display: none; }
.u-legend.u-inline td { flex: none; padding: 2px 0 2px 6px; color: #64748b; }
.u-legend .u-marker { flex: none; width: 12px; height: 4px; margin-right: 6px; border-radius: 2px; }
.u-legend.u-inline .band { display: none; }
.u-legend.u-inline tr:first-child { position: absolute; top: 34px; right: 20px; color: #64748b; }
.u-legend tr:first-child:has(td:empty) { visibility: hidden; }
`;
