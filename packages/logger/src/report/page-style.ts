export const PAGE_STYLE = `
body { margin: 0 auto; max-width: 1500px; padding: 24px; background: #f4f6f9; color: #1e293b; font: 14px system-ui, sans-serif; }
h1 { margin: 0; font-size: 22px; overflow-wrap: anywhere; }
h2 { margin: 0 0 8px; font-size: 15px; overflow-wrap: anywhere; }
p { margin: 4px 0 8px; color: #64748b; font-size: 13px; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(380px, 100%), 1fr)); gap: 16px; margin-top: 16px; }
section { position: relative; min-width: 0; overflow-x: auto; padding: 16px; border: 1px solid #e2e8f0; border-radius: 8px; background: #fff; }
.wide { grid-column: 1 / -1; }
.chart h2 { margin-right: 80px; }
.chart label { position: absolute; top: 14px; right: 16px; color: #64748b; font-size: 12px; }
.plot { min-height: 250px; }
.warning { color: #b91c1c; }
section > table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
section > table :is(th, td) { padding: 5px 8px; border-bottom: 1px solid #eef2f6; text-align: right; overflow-wrap: anywhere; }
section > table tbody th { text-align: left; font-weight: 400; color: #475569; }
.differs { background: #fefce8; }
.matrix > table :is(th, td) { padding: 4px; border: 0; text-align: center; font-size: 12px; font-weight: 400; overflow-wrap: normal; }
.matrix img { width: 100%; image-rendering: pixelated; }
.uplot { font-family: inherit; }
.u-legend { font-size: 12px; }
.u-legend th { font-weight: 400; overflow-wrap: anywhere; }
.u-legend .band { display: none; }
`;
