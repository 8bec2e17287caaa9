import { counted, lineError, quote, quoteAll } from '../wording.ts';
import type { Layout } from './find-header.ts';
import type { Row } from './read-rows.ts';

const SUMMARY = /^(?:(?:grand |sub-?)?totals?|sum|average|mean|summe|gesamt|totale|totaal|итого|合计|合計) ?:?$/i;
const REMARK = /^```|^#|\p{L}[ :]/u;
const MAX_FOOTER_ROWS = 20;

/** Passes on the rows below the header that are data, and holds back what may turn out to be a footer. */
export class BodyFilter {
  readonly #file: string;
  readonly #layout: Layout;
  readonly #keepFooter: boolean;
  readonly #onRow: (row: Row) => void;
  readonly #held: Row[] = [];
  /** The labels such as "Total" that were seen among the data, and where first. */
  readonly #labelsInData = new Map<string, number>();
  readonly #repeatedHeaders: number[] = [];

  constructor(file: string, layout: Layout, keepFooter: boolean, onRow: (row: Row) => void) {
    this.#file = file;
    this.#layout = layout;
    this.#keepFooter = keepFooter;
    this.#onRow = onRow;
  }

  push(row: Row): void {
    const { names } = this.#layout;
    if (names.length > 1 && names.every((name, place) => name === row.cells[place])) {
      this.#repeatedHeaders.push(row.line);
    } else if (!this.#keepFooter && this.#mayBeFooter(row)) {
      if (this.#held.push(row) > MAX_FOOTER_ROWS) this.#release();
    } else {
      this.#release();
      this.#pass(row);
    }
  }

  /** Ends the table, and says what was left out. */
  finish(): string[] {
    const repeats = this.#repeatedHeaders;
    const show = ({ line, cells }: Row): string => `Left out line ${line} (${quoteAll(cells.filter(Boolean), 2)})`;
    return [
      ...this.#layout.title.map((row) => `${show(row)}, above the header.`),
      ...repeats
        .slice(0, 1)
        .map((line) => `Left out ${counted(repeats.length, 'repeat')} of the header, from line ${line}.`),
      ...[...this.#labelsInData].map(
        ([label, line]) =>
          `Read ${quote(label)} on line ${line} as data. If it sums rows, add it to the option skipLines.`,
      ),
      ...this.#held.map((row) => `${show(row)}, as a footer. The option keepFooter keeps it.`),
    ];
  }

  #mayBeFooter({ cells }: Row): boolean {
    const { minWidth } = this.#layout;
    if (minWidth < 2) return false;
    const label = cells.find(Boolean)!;
    if (SUMMARY.test(label)) return !this.#labelsInData.has(label.toLowerCase());
    const isAlone = (minWidth > 2 || cells.length === 1) && cells.findLastIndex(Boolean) === 0;
    return isAlone && REMARK.test(label);
  }

  #release(): void {
    if (this.#held.length === 0) return;
    for (const row of this.#held.splice(0)) {
      const label = row.cells.find(Boolean)!.toLowerCase();
      if (SUMMARY.test(label) && !this.#labelsInData.has(label)) this.#labelsInData.set(label, row.line);
      this.#pass(row);
    }
  }

  #pass(row: Row): void {
    const { names, minWidth, maxWidth } = this.#layout;
    const { cells, line } = row;
    const overflows =
      cells.length > maxWidth || (cells.length > names.length && cells.slice(names.length).some(Boolean));
    if (cells.length >= minWidth && !overflows) return this.#onRow(row);
    const cure = overflows ? 'Put quotes around a cell that holds the delimiter' : 'Add the cells that are missing';
    throw lineError(
      this.#file,
      line,
      `the row (${quoteAll(cells, 8)}) has ${counted(cells.length, 'cell')}, but the header has ${names.length}. ` +
        `${cure}, or add the line to the option skipLines.`,
    );
  }
}
