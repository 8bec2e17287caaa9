/** A row's trimmed cells, and the line that it starts on. */
export interface Row {
  cells: string[];
  /** The cells' own values, in a format that has types. */
  values?: unknown[];
  line: number;
}
