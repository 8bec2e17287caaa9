import Papa from 'papaparse';

/** The comma is last because it is the likeliest to stand inside cells, as in 1,5. */
const CANDIDATES = ['\t', ';', '|', ','];

/** The most frequent of some widths, or the greatest of those that tie. */
export function usualWidth(widths: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const width of widths) counts.set(width, (counts.get(width) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** Higher if more rows have one width, and if they begin earlier. */
function regularity(head: string, delimiter: string, quotes: boolean): number {
  const config = { delimiter, newline: '\n', skipEmptyLines: 'greedy', fastMode: !quotes } as const;
  const widths = Papa.parse<string[]>(head, config).data.map((cells) => cells.length);
  const width = usualWidth(widths.filter((cells) => cells > 1));
  const start = widths.indexOf(width);
  const regular = widths.filter((cells) => cells === width).length;
  return start < 0 || regular < (widths.length - start) / 2 ? -Infinity : regular - start;
}

/** The delimiter that fits the first lines of a file. The parser's own guess is misled by titles and decimal commas. */
export function findDelimiter(head: string, quotes: boolean): string {
  // The parser sees an opening quote only right after the delimiter, so a space before it has to be part of that.
  const candidates = CANDIDATES.flatMap((mark) => (head.includes(`${mark} "`) ? [`${mark} `, mark] : [mark]));
  const scores = candidates.map((mark) => (head.includes(mark) ? regularity(head, mark, quotes) : -Infinity));
  const best = Math.max(...scores);
  return best === -Infinity ? ',' : candidates[scores.indexOf(best)]!;
}
