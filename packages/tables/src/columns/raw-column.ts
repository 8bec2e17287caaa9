import { MAX_CATEGORIES, MAX_INFERRED_CATEGORIES } from '../limits.ts';
import type { ColumnType, DateOrder } from '../options.ts';
import { counted, lineError, quote } from '../wording.ts';
import { isNumber, Kind, type Cell } from './parse-cell.ts';
import { readDate } from './parse-date.ts';
import { isNested } from './typed-value.ts';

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

/** A column's dates, read in each order that their day, month and year may have. */
interface DateCells {
  readings: Record<DateOrder, Float64Array>;
  /** The first cell that is no date in each order. */
  misfits: Partial<Record<DateOrder, Example>>;
  /** How many cells are dates in some order, unlike a time of day or a day without a year. */
  count: number;
}

const ORDERS = ['dmy', 'mdy', 'ymd'] as const;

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
  dates: DateCells | undefined;
  firstCode: Example | undefined;
  /** The first list, record or string of bytes. */
  firstNested: Example | undefined;
  /** The cells that look like numbers, but have the type string in their file. */
  numbersAsStrings = 0;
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
    if (givenType === 'number' || givenType === 'date') this.spellings = undefined;
  }

  /** `value` is the cell with its own type, in a format that has types. */
  push(text: string, line: number, value?: unknown): void {
    if (isNested(value)) {
      this.firstNested ??= { text, line };
      if (this.givenType) throw this.error(this.firstNested, 'is a list, a record or bytes. Read it with readRecords.');
      text = '';
    }
    if (this.givenType === 'text') {
      this.length = this.texts.push(structuredClone(text));
      return;
    }
    if (this.length === this.values.length) {
      this.values = grown(this.values);
      this.kinds = grown(this.kinds);
      if (this.spellings) this.codes = grown(this.codes);
      if (this.dates) for (const order of ORDERS) this.dates.readings[order] = grown(this.dates.readings[order]);
    }
    const known = this.spellings?.get(text);
    let cell = known?.cell ?? this.#parse(text);
    // Unlike the text 1.234, the number leaves no doubt about its decimal mark.
    if (typeof value === 'number' && cell.kind === Kind.maybePoint) cell = { ...cell, kind: Kind.point };
    if (typeof value === 'string' && isNumber(cell.kind) && cell.unit === '') this.numbersAsStrings++;
    if (cell.kind === Kind.date && (this.givenType ?? 'date') === 'date') this.#addDate(text, line);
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

  #addDate(text: string, line: number): void {
    const room = (): Float64Array => new Float64Array(this.values.length);
    this.dates ??= { readings: { dmy: room(), mdy: room(), ymd: room() }, misfits: {}, count: 0 };
    const times = readDate(text);
    for (const order of ORDERS) {
      this.dates.readings[order][this.length] = times[order];
      if (Number.isNaN(times[order])) this.dates.misfits[order] ??= { text, line };
    }
    if (ORDERS.some((order) => !Number.isNaN(times[order]))) this.dates.count++;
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
