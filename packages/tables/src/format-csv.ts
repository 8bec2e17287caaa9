import Papa from 'papaparse';

/** What a spreadsheet would run as a formula. A signed number is harmless, and stays a number. */
const FORMULA = /^(?![+-][\d.,]+(?:e[+-]?\d+)?$)(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/i;

/** Rows as CSV text, each with its line break. Text that a spreadsheet would run gets an apostrophe in front. */
export function formatCsv(rows: readonly (readonly (string | number)[])[]): string {
  // A spreadsheet may split at semicolons or tabs instead, and so must not find one outside quotes.
  const quotes = (cell: unknown): boolean => typeof cell === 'string' && /[;\t]/.test(cell);
  return rows.map((row) => `${Papa.unparse([row], { escapeFormulae: FORMULA, quotes })}\n`).join('');
}
