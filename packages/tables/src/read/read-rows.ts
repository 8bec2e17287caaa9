import Papa from 'papaparse';
import { MAX_COLUMNS, MAX_FIELD_LENGTH, MAX_ROW_LENGTH } from '../limits.ts';
import type { ReadTableOptions } from '../options.ts';
import type { Row } from '../row.ts';
import { counted, lineError, quote } from '../wording.ts';
import { closeUp } from './aligned.ts';
import { findSeparator } from './find-separator.ts';
import { encodingError, readText } from './read-text.ts';
import type { Source } from './source.ts';

const HEAD_LINES = 200;
const QUOTE_CURE = 'Close it, write a quote inside a cell as "", or turn the option quotes off.';

function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Turns pieces of text into rows, and keeps count of the lines. */
class RowSplitter {
  readonly delimiter: string;
  readonly #file: string;
  readonly #quotes: boolean;
  readonly #isAligned: boolean;
  readonly #onRow: (row: Row) => void;
  #rest: string;
  /** An incomplete row is parsed again only once it has doubled, so that a long one costs no more than its length. */
  #nextAttempt = 0;
  #line = 1;

  constructor(file: string, head: string, options: ReadTableOptions, onRow: (row: Row) => void) {
    const lines = head.split('\n', HEAD_LINES);
    if (/^.?\0|\0.\0/s.test(head.slice(0, 100))) throw encodingError(file, options.encoding ?? 'utf-8');
    const declared = /^"?sep=(.)"?[,;\t ]*\n/i.exec(head);
    this.#file = file;
    this.#onRow = onRow;
    this.#quotes = options.quotes ?? true;
    this.#rest = declared ? head.slice(declared[0].length - 1) : head;
    const sample = lines.slice(options.header ? Math.min(options.header, lines.length) - 1 : 0).join('\n');
    const { delimiter, isAligned } = findSeparator(sample, this.#quotes, options.delimiter ?? declared?.[1]);
    this.delimiter = delimiter;
    this.#isAligned = isAligned;
  }

  push(piece: string, isLast: boolean): void {
    this.#rest += piece;
    if (!isLast && this.#rest.length < this.#nextAttempt) return;
    const text = this.#isAligned ? closeUp(isLast ? `${this.#rest}\n` : this.#rest, this.#quotes) : this.#rest;
    const hasQuotes = this.#quotes && text.includes('"');
    const parser = new Papa.Parser({ delimiter: this.delimiter, newline: '\n', fastMode: !hasQuotes });
    const { data, errors, meta } = parser.parse(text, 0, !isLast) as Papa.ParseResult<string[]>;
    // An error in a row that is still incomplete has a place past the data, and is judged with the next piece.
    const [error] = errors;
    data.forEach((cells, place) => {
      if (place === error?.row) {
        const start = text.slice(error.index! - 1).split('\n', 1)[0]!;
        throw this.#error(`the quote that opens ${quote(start)} is not closed at the cell's end. ${QUOTE_CURE}`);
      }
      this.#take(cells, hasQuotes);
    });
    this.#rest = text.slice(meta.cursor);
    this.#nextAttempt = Math.min(2 * this.#rest.length, MAX_ROW_LENGTH);
    if (this.#rest.length > MAX_ROW_LENGTH) {
      const limit = counted(MAX_ROW_LENGTH, 'character');
      throw this.#error(`the row is over the limit of ${limit}. A quote may be left open. ${QUOTE_CURE}`);
    }
  }

  #take(cells: string[], hasQuotes: boolean): void {
    if (cells.length > MAX_COLUMNS) {
      throw this.#error(`the row is over the limit of ${counted(MAX_COLUMNS, 'column')}. Export fewer columns.`);
    }
    let lines = 1;
    let isEmpty = true;
    for (let place = 0; place < cells.length; place++) {
      const raw = cells[place]!;
      if (raw.length > MAX_FIELD_LENGTH) {
        const limit = counted(MAX_FIELD_LENGTH, 'character');
        throw this.#error(`the cell ${quote(raw)} is over the limit of ${limit}. Shorten it, or close its quote.`);
      }
      let cell = raw.trim();
      if (hasQuotes) {
        lines += countLineBreaks(raw);
        // The parser leaves the quotes of a padded cell, and of the ="007" that keeps zeros in a spreadsheet.
        if (cell.endsWith('"') && /^(?:=| +)"[^"]*" *$/.test(raw)) cell = cell.slice(cell.indexOf('"') + 1, -1).trim();
      }
      cells[place] = cell;
      isEmpty &&= cell === '';
    }
    if (!isEmpty) this.#onRow({ cells, line: this.#line });
    this.#line += lines;
  }

  #error(problem: string): Error {
    return lineError(this.#file, this.#line, problem);
  }
}

/** Streams the rows that are not empty to `onRow`, and gives the delimiter. */
export async function readRows(source: Source, options: ReadTableOptions, onRow: (row: Row) => void): Promise<string> {
  const { file } = source;
  let splitter: RowSplitter | undefined;
  let head = '';
  let headLines = 0;
  for await (const piece of readText(source, options.encoding ?? 'utf-8')) {
    if (splitter) {
      splitter.push(piece, false);
      continue;
    }
    head += piece;
    headLines += countLineBreaks(piece);
    if (headLines < HEAD_LINES && head.length <= MAX_ROW_LENGTH) continue;
    splitter = new RowSplitter(file, head, options, onRow);
    splitter.push('', false);
  }
  splitter ??= new RowSplitter(file, head, options, onRow);
  splitter.push('', true);
  return splitter.delimiter;
}
