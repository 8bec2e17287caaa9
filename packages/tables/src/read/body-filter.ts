import { counted, lineError, quote, quoteAll } from '../wording.ts';
import type { Layout } from './find-header.ts';
import type { Row } from '../row.ts';

const SUMMARY = /^(?:(?:grand |sub-?)?totals?|sum|average|mean|summe|gesamt|totale|totaal|итого|合计|合計) ?:?$/i;
const REMARK = /^```|^#|\p{L}[ :]/u;
/** In every cell of a line drawn across the table, or of a row of units where there are none. */
const RULE = /^[-–—=]*$/;
const MAX_FOOTER_ROWS = 20;

const labelOf = ({ cells }: Row): string => cells.find(Boolean)!.toLowerCase();

function describeDropped(lines: readonly number[], what: string): string[] {
  return lines.length === 0 ? [] : [`Left out ${counted(lines.length, 'row')} ${what}, first on line ${lines[0]}.`];
}

/** Passes on the rows below the header that are data, and holds back what may turn out to be a footer. */
export class BodyFilter {
  readonly #file: string;
  readonly #layout: Layout;
  readonly #keepFooter: boolean;
  readonly #onRow: (row: Row) => void;
  /** Known from training, so that a last row that starts with "Average" can be one of them. */
  readonly #categories: Set<string>;
  readonly #held: Row[] = [];
  /** The labels such as "Total" that were seen among the data, and where first. */
  readonly #labelsInData = new Map<string, number>();
  readonly #repeatedHeaders: number[] = [];
  readonly #rules: number[] = [];

  constructor(file: string, layout: Layout, keepFooter: boolean, categories: string[], onRow: (row: Row) => void) {
    this.#categories = new Set(categories.map((label) => label.toLowerCase()));
    this.#file = file;
    this.#layout = layout;
    this.#keepFooter = keepFooter;
    this.#onRow = onRow;
  }

  push(row: Row): void {
    const { names } = this.#layout;
    if (names.length > 1 && names.every((name, place) => name === row.cells[place])) {
      this.#repeatedHeaders.push(row.line);
    } else if (row.cells.every((cell) => RULE.test(cell))) {
      this.#rules.push(row.line);
    } else if (!this.#keepFooter && this.#mayBeFooter(row)) {
      const isRepeat = this.#held.some((held) => labelOf(held) === labelOf(row));
      if (this.#held.push(row) > MAX_FOOTER_ROWS || isRepeat) this.#release();
    } else {
      this.#release();
      this.#pass(row);
    }
  }

  /** Ends the table, and says what was left out. */
  finish(): string[] {
    const show = ({ line, cells }: Row): string => `Left out line ${line} (${quoteAll(cells.filter(Boolean), 2)})`;
    return [
      ...this.#layout.title.map((row) => `${show(row)}, above the header.`),
      ...describeDropped(this.#repeatedHeaders, 'repeating the header'),
      ...describeDropped(this.#rules, 'of only dashes'),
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
    if (SUMMARY.test(label)) return !this.#labelsInData.has(label.toLowerCase()) && this.#isNew(label);
    const isAlone = (minWidth > 2 || cells.length === 1) && cells.findLastIndex(Boolean) === 0;
    return isAlone && REMARK.test(label) && this.#isNew(label);
  }

  #isNew(label: string): boolean {
    return !this.#categories.has(label.toLowerCase());
  }

  #release(): void {
    if (this.#held.length === 0) return;
    for (const row of this.#held.splice(0)) {
      const label = labelOf(row);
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
