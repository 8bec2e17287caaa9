import type { VNode } from 'preact';

interface RunPickerProps {
  /** The card's title. */
  of: string;
  runs: string[];
  value: string;
  onChange(run: string): void;
}

/** Chooses the run that a card of a comparison shows. */
export function RunPicker({ of, runs, value, onChange }: RunPickerProps): VNode {
  return (
    <select aria-label={`The run of ${of}`} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {runs.map((run) => (
        <option key={run} value={run}>
          {run}
        </option>
      ))}
    </select>
  );
}
