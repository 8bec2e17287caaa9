/** Quoted text, or a stretch without blanks. */
const QUOTED_OR_BARE = /"[^"]*(?:""[^"]*)*"(?![^ \t])|[^ \t]+/g;
const BARE = /[^ \t]+/g;
/** Text from a web page is padded with no-break spaces. One that stands alone joins words or digits. */
const NO_BREAK_PADDING = /(?<!\S)\u00a0|\u00a0(?!\S)/g;

/** A line's cells, with their quotes, where any run of spaces and tabs separates them. */
export function alignedCells(line: string, quotes: boolean): string[] {
  return line.replace(NO_BREAK_PADDING, ' ').match(quotes ? QUOTED_OR_BARE : BARE) ?? [];
}

/** Leaves one space between the cells of each whole line. What follows the last line break stays as it is. */
export function closeUp(text: string, quotes: boolean): string {
  const lines = text.split('\n');
  const rest = lines.pop()!;
  return [...lines.map((line) => alignedCells(line, quotes).join(' ')), rest].join('\n');
}
