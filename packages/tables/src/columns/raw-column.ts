import { MAX_CATEGORIES, MAX_INFERRED_CATEGORIES } from '../limits.ts';
import type { ColumnType } from '../options.ts';
import { counted, lineError, quote } from '../wording.ts';
import { isNumber, Kind, type Cell } from './parse-cell.ts';

/** A cell that a message can point to. */
export interface Example {
  text: string;
  line: number;
}

/** One of a column's distinct texts. */
export interface Spelling extends Example {
  cell: Cell;
  code: number;
  count: number;
}

/** Digits that name something: with a leading zero, or too many for a float. */
const CODE = /^(?:0\d+|\d{17,})$/;
/** Past this many distinct values, a column of fractions is not going to be a category. */
const MAX_FRACTION_SPELLINGS = 100;
const MAX_UNITS = 10;

/** A copy of `array` with room for as much again. */
export function grown<Data extends Float64Array | Uint32Array | Uint16Array | Uint8Array>(array: Data): Data {
  const larger = new (array.constructor as new (length: number) => Data)(array.length * 2);
  larger.set(array);
  return larger;
}

/** A column while its file streams by, held both as numbers and as categories until its type is known. */
export class RawColumn {
  readonly file: string;
  readonly name: string;
  readonly givenType: ColumnType | undefined;
  length = 0;
  values = new Float64Array(16);
  kinds = new Uint8Array(16);
  /** Each row's place in `spellings`. */
  codes = new Uint16Array(16);
  /** Dropped once there are too many for a category. */
  spellings: Map<string, Spelling> | undefined = new Map();
  /** By kind: how many cells there are, and the first. */
  readonly counts = new Uint32Array(Object.keys(Kind).length);
  readonly examples: (Example | undefined)[] = [];
  /** The first number with each unit. A bare number's is the empty string. */
  readonly units = new Map<string, Example>();
  /** Up to a few distinct texts that are not numbers. */
  readonly words = new Set<string>();
  /** The cells of a column that is given the type "text", which are never parsed. */
  readonly texts: string[] = [];
  firstCode: Example | undefined;
  hasFractions = false;
  bareNumbers = 0;
  textsWithSpaces = 0;
  readonly #parse: (text: string) => Cell;
  #lastUnit: string | undefined;

  constructor(file: string, name: string, givenType: ColumnType | undefined, parse: (text: string) => Cell) {
    this.file = file;
    this.name = name;
    this.givenType = givenType;
    this.#parse = parse;
    if (givenType === 'number') this.spellings = undefined;
  }

  push(text: string, line: number): void {
    if (this.givenType === 'text') {
      this.length = this.texts.push(structuredClone(text));
      return;
    }
    if (this.length === this.values.length) {
      this.values = grown(this.values);
      this.kinds = grown(this.kinds);
      if (this.spellings) this.codes = grown(this.codes);
    }
    const known = this.spellings?.get(text);
    const cell = known?.cell ?? this.#parse(text);
    if (!known) this.#observe(text, cell, line);
    const spelling = known ?? this.#addSpelling(text, cell, line);
    if (spelling) {
      spelling.count++;
      this.codes[this.length] = spelling.code;
    }
    this.counts[cell.kind]!++;
    if (cell.kind === Kind.text && text.includes(' ')) this.textsWithSpaces++;
    if (isNumber(cell.kind) && cell.unit === '') this.bareNumbers++;
    this.kinds[this.length] = cell.kind;
    this.values[this.length++] = cell.value;
  }

  /** An error about one of this column's cells. */
  error({ text, line }: Example, problem: string): Error {
    return lineError(this.file, line, `${quote(text)} in column ${quote(this.name)} ${problem}`);
  }

  #observe(text: string, { kind, value, unit }: Cell, line: number): void {
    this.examples[kind] ??= { text, line };
    if (isNumber(kind)) {
      if (unit !== this.#lastUnit && this.units.size < MAX_UNITS && !this.units.has(unit)) {
        this.units.set(unit, { text, line });
      }
      this.#lastUnit = unit;
      this.hasFractions ||= !Number.isInteger(value);
      if (kind === Kind.plain && !this.firstCode && CODE.test(text)) this.firstCode = { text, line };
    } else if (kind >= Kind.date && this.words.size < 10) {
      this.words.add(text);
    }
  }

  #addSpelling(text: string, cell: Cell, line: number): Spelling | undefined {
    if (!this.spellings) return undefined;
    const code = this.spellings.size;
    if (this.givenType === 'category') {
      if (code === MAX_CATEGORIES) {
        const limit = counted(MAX_CATEGORIES, 'category', 'categories');
        throw this.error({ text, line }, `is past the limit of ${limit}. Group them, or give it the type "ignore".`);
      }
    } else if (
      code >= (this.hasFractions && this.words.size === 0 ? MAX_FRACTION_SPELLINGS : MAX_INFERRED_CATEGORIES)
    ) {
      return (this.spellings = undefined);
    }
    // A substring would keep the whole piece of the file that it came from in memory.
    const spelling = { text: structuredClone(text), line, cell, code, count: 0 };
    this.spellings.set(spelling.text, spelling);
    return spelling;
  }
}
