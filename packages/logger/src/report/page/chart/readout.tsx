import type { VNode } from 'preact';

export interface ReadoutRow {
  color: string;
  label: string;
  value: string;
  source: string;
}

/** The values at the cursor, on the side of the chart that the cursor is not on. Screen readers hear it too. */
export function Readout({ rows, isOnLeft }: { rows: ReadoutRow[]; isOnLeft: boolean }): VNode {
  return (
    <div class={isOnLeft ? 'readout left' : 'readout'} role="status">
      {rows.map(({ color, label, value, source }) => (
        <div class="reading">
          <i class="swatch" style={{ color }} />
          <span>{label}</span> <b>{value}</b> <small>{source}</small>
        </div>
      ))}
    </div>
  );
}
