// Finds where each record of a JSON file begins and ends, without parsing it, so that a file of any size can be indexed.
import { MAX_RECORD_BYTES, MAX_RECORD_DEPTH } from '../limits.ts';
import { counted, lineError, quote } from '../wording.ts';

/** One record's text. */
export interface JsonSpan {
  bytes: Uint8Array;
  /** Where it begins in the file. */
  offset: number;
  line: number;
}

const codesOf = (characters: string): number[] => [...characters].map((character) => character.charCodeAt(0));
const [NEWLINE, QUOTE, BACKSLASH, COMMA] = codesOf('\n"\\,');
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = codesOf('{}[]');
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Records may be on a line each, in one array, or spread over lines and one after another, as jq prints them. */
type Layout = 'lines' | 'array' | 'sequence';

const isBlank = (byte: number | undefined): boolean => byte === 32 || byte === 9 || byte === 13 || byte === NEWLINE;
const isOpening = (byte: number | undefined): boolean => byte === OPEN_BRACE || byte === OPEN_BRACKET;
const startOf = (bytes: Uint8Array): string => quote(new TextDecoder().decode(bytes.subarray(0, 100)).split('\n')[0]!);

const endsLine = (bytes: Uint8Array, at: number): boolean =>
  /^[ \t\r,]*(?:\n|$)/.test(String.fromCharCode(...bytes.subarray(at, at + 100)));

function joined(parts: readonly Uint8Array[], length: number): Uint8Array {
  const whole = new Uint8Array(length);
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

class JsonSplitter {
  readonly #file: string;
  #layout: Layout | undefined;
  #bytes: Uint8Array = new Uint8Array(0);
  /** Where `#bytes` begins in the file, and how much of it is done with. */
  #offset = 0;
  #at = 0;
  #line = 1;
  #isInArray = false;

  constructor(file: string) {
    this.#file = file;
  }

  /** The bytes of a record that has begun and not yet ended. */
  get unfinished(): Uint8Array {
    return this.#bytes.subarray(this.#at);
  }

  /** The whole records in `bytes`, which begins with `unfinished`. */
  split(bytes: Uint8Array, isLast: boolean): JsonSpan[] {
    [this.#bytes, this.#offset, this.#at] = [bytes, this.#offset + this.#at, 0];
    const spans: JsonSpan[] = [];
    while (this.#skipToRecord()) {
      const [start, line] = [this.#at, this.#line];
      const end = this.#layout === 'lines' ? this.#endOfLine(isLast) : this.#endOfValue();
      if ((end ?? bytes.length) - start > MAX_RECORD_BYTES) {
        throw this.#error(`the record is over the limit of ${counted(MAX_RECORD_BYTES, 'byte')}. It may lack its end.`);
      }
      if (end === undefined) break;
      spans.push({ bytes: bytes.subarray(start, end), offset: this.#offset + start, line });
      this.#at = end;
      this.#layout ??= this.#line === line && endsLine(bytes, end) ? 'lines' : 'sequence';
    }
    if (isLast && (this.#at < bytes.length || this.#isInArray)) {
      const what = this.#at < bytes.length ? `the record ${startOf(this.unfinished)}` : 'the array';
      throw this.#error(`${what} has no end. The file is cut short or damaged.`);
    }
    return spans;
  }

  /** Passes over blanks and an array's punctuation. Tells whether a record follows. */
  #skipToRecord(): boolean {
    const bytes = this.#bytes;
    for (; this.#at < bytes.length; this.#at++) {
      const byte = bytes[this.#at];
      if (byte === NEWLINE) this.#line++;
      // Files that were joined have a byte order mark each.
      if (isBlank(byte) || byte === COMMA || BYTE_ORDER_MARK.includes(byte!)) continue;
      if (byte === OPEN_BRACKET && !this.#isInArray && this.#opensArray()) {
        [this.#layout, this.#isInArray] = ['array', true];
      } else if (byte === CLOSE_BRACKET && this.#isInArray) {
        this.#isInArray = false;
      } else if (isOpening(byte)) {
        return true;
      } else {
        throw this.#error(`${startOf(this.unfinished)} is no JSON record, such as {"a": 1}. Correct it or remove it.`);
      }
    }
    return false;
  }

  /** Whether the bracket here opens the list of all records, and not the first of several lines that are lists. */
  #opensArray(): boolean {
    if (this.#layout) return this.#layout === 'array';
    return !/^\[[^\n]*\][ \t\r]*\n\s*\[/.test(new TextDecoder().decode(this.unfinished));
  }

  #endOfLine(isLast: boolean): number | undefined {
    const bytes = this.#bytes;
    let end = bytes.indexOf(NEWLINE!, this.#at);
    if (end < 0 && !isLast) return undefined;
    if (end < 0) end = bytes.length;
    while (isBlank(bytes[end - 1]) || bytes[end - 1] === COMMA) end--;
    if (bytes[end - 1] === (bytes[this.#at] === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET)) return end;
    throw this.#error(`the record ${startOf(this.unfinished)} does not end on its line. It is cut short or damaged.`);
  }

  #endOfValue(): number | undefined {
    const bytes = this.#bytes;
    let [depth, lines, isInText] = [0, 0, false];
    for (let at = this.#at; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) isInText = !isInText;
      else if (byte === NEWLINE) lines++;
      else if (isInText) at += Number(byte === BACKSLASH);
      else if (isOpening(byte) && ++depth > MAX_RECORD_DEPTH) {
        throw this.#error(`the record is nested past the limit of ${MAX_RECORD_DEPTH} levels. It may lack its end.`);
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth === 0) {
        this.#line += lines;
        return at + 1;
      }
    }
    return undefined;
  }

  #error(problem: string): Error {
    return lineError(this.#file, this.#line, problem);
  }
}

/** The layout is judged on this much of the file. */
const HEAD_BYTES = 1 << 20;

/** The records of a JSON file, some at a time. */
export async function* splitJson(file: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<JsonSpan[]> {
  const splitter = new JsonSplitter(file);
  let parts: Uint8Array[] = [];
  let [length, wanted] = [0, HEAD_BYTES];
  for await (const chunk of chunks) {
    parts.push(chunk);
    if ((length += chunk.length) < wanted) continue;
    yield splitter.split(joined(parts, length), false);
    parts = [splitter.unfinished];
    length = splitter.unfinished.length;
    // An unfinished record is looked at again only once it has doubled, so that a long one costs no more than its length.
    wanted = Math.min(2 * length, MAX_RECORD_BYTES);
  }
  yield splitter.split(joined(parts, length), true);
}
